/* Which piece serves a view, and the copies that it takes to make one. */
#include "graph/shard.h"

/* Below this, a transfer's latency matters more than its size. */
#define SMALL_WORDS 4096

/* From this size on, an input is uploaded through pinned memory. */
#define STAGED_WORDS 65536

/* Up to this size, copying an input costs less than capturing its readers again. */
#define KEPT_INPUT_BYTES ((size_t)1 << 20)

/* A piece stops growing at this share of a GPU's memory, so that a task's pieces fit together. */
#define PIECES_PER_GPU 6

static size_t shared_words(const piece *own, weft_view view)
{
    return own->stale ? 0 : weft_view_words(weft_view_overlap(own->area, view));
}

static weft_view within(const sharding *self, size_t index, weft_view view)
{
    weft_view area = self->pieces[index].area;
    return (weft_view){index, view.row - area.row, view.rows, view.column - area.column,
                       view.columns};
}

static void fit_buffer(sharding *self, size_t index)
{
    graph_buffer *buffer = &self->graph->buffers[index];
    buffer->rows = self->pieces[index].area.rows;
    buffer->columns = self->pieces[index].area.columns;
    buffer->stride =
        weft_round_up(buffer->rows, buffer->rows > 256 && buffer->columns > 1 ? 32 : 1);
}

static size_t add_piece(sharding *self, piece made, buffer_role role)
{
    weft_graph *graph = self->graph;
    const graph_buffer *whole = &self->recorded->buffers[made.area.buffer];
    if (!weft_graph_grow(graph, (void *)&self->pieces, graph->buffer_count, sizeof made)) {
        return 0;
    }
    size_t index = weft_buffer(graph, whole->name, made.area.rows, made.area.columns).buffer;
    if (index) {
        self->pieces[index] = made;
        graph->buffers[index].role = role;
        graph->buffers[index].output = whole->output && !made.copy;
        fit_buffer(self, index);
        weft_list_add(graph, &self->family[made.area.buffer], index);
    }
    return index;
}

static bool extend_area(weft_view *area, weft_view view)
{
    if (area->column == view.column && area->columns == view.columns &&
        area->row + area->rows == view.row) {
        area->rows += view.rows;
    } else if (area->row == view.row && area->rows == view.rows &&
               area->column + area->columns == view.column) {
        area->columns += view.columns;
    } else {
        return false;
    }
    return true;
}

/* Room for a view that is about to be written. Neighbours on one GPU share a piece, so that a later
 * task there can read across them without a copy. */
static size_t make_room(sharding *self, weft_view view, unsigned place, bool copy)
{
    const index_list *family = &self->family[view.buffer];
    size_t most_words = self->recorded->machine.gpu_memory / PIECES_PER_GPU / sizeof(uint32_t);
    for (size_t i = family->count; place != ON_HOST && i--;) {
        piece *last = &self->pieces[family->items[i]];
        if (last->copy == copy && last->place == place && !last->stale &&
            weft_view_words(last->area) + weft_view_words(view) <= most_words &&
            extend_area(&last->area, view)) {
            fit_buffer(self, family->items[i]);
            return family->items[i];
        }
        /* Of two originals the later one counts, so none may grow under a later one. */
        if (!last->copy && !copy) {
            break;
        }
    }
    return add_piece(self, (piece){view, place, .copy = copy}, BUFFER_WORK);
}

/* A piece that has all of the view as it now is: one at this place if there is one, else the
 * smallest; or 0. */
static size_t find_holder(const sharding *self, weft_view view, unsigned place, bool copies)
{
    const index_list *family = &self->family[view.buffer];
    size_t best = 0;
    bool overwritten = false;
    for (size_t i = family->count; i--;) {
        const piece *own = &self->pieces[family->items[i]];
        size_t shared = shared_words(own, view);
        if (shared == weft_view_words(view) && (own->copy ? copies : !overwritten)) {
            if (own->place == place) {
                return family->items[i];
            }
            if (!best || weft_view_words(own->area) < weft_view_words(self->pieces[best].area)) {
                best = family->items[i];
            }
        }
        overwritten |= shared && !own->copy;
    }
    return best;
}

size_t weft_words_at(const sharding *self, weft_view view, unsigned place)
{
    const index_list *family = &self->family[view.buffer];
    size_t words = 0;
    for (size_t i = 0; i < family->count; i++) {
        const piece *own = &self->pieces[family->items[i]];
        words += own->place == place ? shared_words(own, view) : 0;
    }
    return words < weft_view_words(view) ? words : weft_view_words(view);
}

static void copy_between(sharding *self, const graph_task *origin, size_t to, size_t from,
                         weft_view view, unsigned place)
{
    weft_graph *graph = self->graph;
    if (!graph->status) {
        weft_copy(graph, within(self, to, view), within(self, from, view));
    }
    if (!graph->status) {
        graph_task copy = graph->tasks[--graph->task_count];
        copy.moves_data = true;
        weft_shard_add(self, origin, &copy, place);
    }
}

/* The piece itself, unless it is far away and mostly not wanted: then that part of it, packed. */
static size_t portable_part(sharding *self, const graph_task *origin, size_t index, weft_view view,
                            unsigned place)
{
    piece own = self->pieces[index];
    size_t wanted = weft_view_words(view);
    if (own.place == place || weft_view_words(own.area) <= wanted + wanted / 8 + SMALL_WORDS) {
        return index;
    }
    /* Stale from the start: it is on its way, and no other task should look for it here. */
    size_t packed = add_piece(self, (piece){view, own.place, true, .stale = true}, BUFFER_WORK);
    copy_between(self, origin, packed, index, view, own.place);
    return packed;
}

/* Whether the copies at this place have all of the view between them. They are taken to lie side by
 * side in order, as a row of tiles leaves them. */
static bool copies_cover(const sharding *self, weft_view view, unsigned place)
{
    const index_list *family = &self->family[view.buffer];
    size_t next = view.row;
    for (size_t i = 0; i < family->count; i++) {
        const piece *own = &self->pieces[family->items[i]];
        weft_view shared = weft_view_overlap(own->area, view);
        if (own->copy && !own->stale && own->place == place && shared.columns == view.columns &&
            shared.row <= next && shared.row + shared.rows > next) {
            next = shared.row + shared.rows;
        }
    }
    return next == view.row + view.rows;
}

/* Fills the view in a new piece from the `count` oldest, of which later ones overwrite earlier:
 * from the originals, or from the copies at its own place. */
static void gather(sharding *self, const graph_task *origin, size_t to, weft_view view,
                   size_t count, bool locally)
{
    unsigned place = self->pieces[to].place;
    for (size_t i = 0; i < count && !self->graph->status; i++) {
        size_t from = self->family[view.buffer].items[i];
        piece own = self->pieces[from];
        if (from != to && shared_words(&own, view) &&
            (locally ? own.copy && own.place == place : !own.copy)) {
            weft_view part = weft_view_overlap(view, own.area);
            /* Else each tile of an exchange would bring every evicted piece back whole. */
            unsigned bound_for = self->crowded && !locally ? ON_HOST : place;
            copy_between(self, origin, to, portable_part(self, origin, from, part, bound_for), part,
                         place);
        }
    }
}

/* Inputs and constants are read where the caller or the graph has them. */
static size_t piece_of_given(sharding *self, const graph_task *task, weft_view view, unsigned place)
{
    buffer_role role = self->recorded->buffers[view.buffer].role;
    const index_list *family = &self->family[view.buffer];
    for (size_t i = family->count; i--;) {
        weft_view area = self->pieces[family->items[i]].area;
        if (weft_view_words(area) == weft_view_words(view) &&
            weft_view_words(weft_view_overlap(area, view)) == weft_view_words(view)) {
            return family->items[i];
        }
    }
    bool uploaded = role == BUFFER_INPUT && place != ON_HOST;
    bool small = weft_view_words(view) < STAGED_WORDS;
    bool kept = uploaded && small &&
                weft_buffer_bytes(&self->recorded->buffers[view.buffer]) <= KEPT_INPUT_BYTES;
    size_t given = add_piece(self, (piece){view, ON_HOST, .kept = kept}, role);
    if (!uploaded || small) {
        return given;
    }
    size_t staged = add_piece(self, (piece){view, ON_HOST, .copy = true}, BUFFER_WORK);
    copy_between(self, task, staged, given, view, ON_HOST);
    return staged;
}

static size_t piece_to_read(sharding *self, const graph_task *task, weft_view view, unsigned place)
{
    size_t count = self->family[view.buffer].count;
    size_t holder = find_holder(self, view, place, true);
    bool locally = copies_cover(self, view, place);
    if (holder && (self->pieces[holder].place == place || !locally)) {
        return portable_part(self, task, holder, view, place);
    }
    /* Growing a piece that is also a source would take a copy within it. */
    size_t gathered = locally ? add_piece(self, (piece){view, place, .copy = true}, BUFFER_WORK)
                              : make_room(self, view, place, true);
    if (gathered) {
        gather(self, task, gathered, view, count, locally);
    }
    return gathered;
}

static size_t piece_to_write(sharding *self, const graph_task *task, weft_view view, char access,
                             unsigned place)
{
    const index_list *family = &self->family[view.buffer];
    size_t count = family->count;
    size_t holder = find_holder(self, view, place, false);
    if (!holder && access == 'w') {
        holder = make_room(self, view, place, false);
    } else if (!holder &&
               (holder = add_piece(self, (piece){view, place, .copy = false}, BUFFER_WORK))) {
        gather(self, task, holder, view, count, false);
    }
    for (size_t i = 0; i < family->count; i++) {
        piece *own = &self->pieces[family->items[i]];
        own->stale |= own->copy && shared_words(own, view);
    }
    return holder;
}

weft_view weft_piece_for(sharding *self, const graph_task *task, weft_view view, char access,
                         unsigned place)
{
    size_t index = 0;
    if (!view.buffer || self->graph->status) {
        return (weft_view){0};
    }
    if (self->recorded->buffers[view.buffer].role != BUFFER_WORK) {
        index = piece_of_given(self, task, view, place);
    } else if (access == 'r') {
        index = piece_to_read(self, task, view, place);
    } else {
        index = piece_to_write(self, task, view, access, place);
    }
    return index ? within(self, index, view) : (weft_view){0};
}
