/* Assigns buffers to reusable slots, and adds the dependencies that make the reuse safe. */
#include <stdlib.h>

#include "graph/schedule.h"

typedef struct lifetime {
    size_t first_level, last_level;
    size_t last_unit;
    size_t bytes;
} lifetime;

static lifetime lifetime_of(const schedule *plan, size_t index)
{
    const graph_buffer *buffer = &plan->graph->buffers[index];
    const index_list *users = &plan->buffers[index].users;
    lifetime life = {
        .first_level = SIZE_MAX,
        .last_unit = buffer->output ? SIZE_MAX : users->items[users->count - 1],
        .bytes = weft_round_up(buffer->stride * buffer->columns * sizeof(uint32_t), SLOT_ALIGNMENT),
    };
    for (size_t i = 0; i < users->count; i++) {
        size_t level = plan->units[users->items[i]].level;
        life.first_level = level < life.first_level ? level : life.first_level;
        life.last_level = level > life.last_level ? level : life.last_level;
    }
    return life;
}

typedef struct slot_state {
    size_t tenant;
    lifetime life;
} slot_state;

/* The free slot that is closest in size. Unless memory is tight, only one whose tenant was done at
 * an earlier level, so that reuse does not make the graph deeper. */
static size_t choose_slot(const schedule *plan, const slot_state *slots, lifetime life, size_t unit,
                          bool tight)
{
    size_t best = plan->slot_count;
    double best_ratio = tight ? 1e30 : 8;
    for (size_t s = 0; s < plan->slot_count; s++) {
        if (slots[s].life.last_unit >= unit ||
            (!tight && slots[s].life.last_level >= life.first_level)) {
            continue;
        }
        double ratio = (double)plan->slot_bytes[s] / (double)life.bytes;
        ratio = ratio < 1 ? 1 / ratio : ratio;
        if (ratio < best_ratio) {
            best = s;
            best_ratio = ratio;
        }
    }
    return best;
}

static void occupy_slot(schedule *plan, slot_state *slots, size_t index, size_t unit, bool tight)
{
    schedule_buffer *buffer = &plan->buffers[index];
    lifetime life = lifetime_of(plan, index);
    size_t slot = choose_slot(plan, slots, life, unit, tight);
    if (slot == plan->slot_count) {
        plan->slot_bytes[plan->slot_count++] = 0;
    } else {
        buffer->previous = slots[slot].tenant;
    }
    if (life.bytes > plan->slot_bytes[slot]) {
        plan->bytes += life.bytes - plan->slot_bytes[slot];
        plan->slot_bytes[slot] = life.bytes;
    }
    buffer->slot = slot;
    slots[slot] = (slot_state){index, life};
}

static void fill_slots(schedule *plan, slot_state *slots, bool tight)
{
    const weft_graph *graph = plan->graph;
    plan->slot_count = plan->bytes = 0;
    for (size_t b = 0; b < graph->buffer_count; b++) {
        plan->buffers[b].slot = plan->buffers[b].previous = NO_INDEX;
    }
    for (size_t t = 0; t < graph->task_count; t++) {
        for (size_t i = 0; i < graph->tasks[t].view_count; i++) {
            size_t b = graph->tasks[t].views[i].buffer;
            if (graph->buffers[b].role == BUFFER_WORK && plan->buffers[b].slot == NO_INDEX) {
                occupy_slot(plan, slots, b, plan->buffers[b].users.items[0], tight);
            }
        }
    }
}

/* Whoever fills part of a buffer waits for all who used the slot's previous tenant. */
static void order_reuse(schedule *plan, schedule_unit *unit)
{
    for (size_t t = 0; t < unit->task_count; t++) {
        const graph_task *task = &plan->graph->tasks[unit->first_task + t];
        for (size_t i = 0; i < task->view_count; i++) {
            size_t previous = plan->buffers[task->views[i].buffer].previous;
            if (previous == NO_INDEX || weft_task_access(task, i) != 'w') {
                continue;
            }
            const index_list *users = &plan->buffers[previous].users;
            for (size_t u = 0; u < users->count; u++) {
                weft_list_add(plan->graph, &unit->after, users->items[u]);
            }
        }
    }
    weft_list_normalise(&unit->after);
}

void weft_schedule_assign_slots(schedule *plan)
{
    slot_state *slots = weft_graph_allocate(plan->graph, plan->graph->buffer_count, sizeof *slots);
    if (!slots) {
        return;
    }
    fill_slots(plan, slots, false);
    const weft_machine *machine = &plan->graph->machine;
    size_t roomy = plan->bytes;
    if (roomy + machine->cpus * plan->scratch > machine->memory) {
        fill_slots(plan, slots, true);
    }
    /* Filling slots greedily can also make them larger. */
    if (plan->bytes > roomy) {
        fill_slots(plan, slots, false);
    }
    for (size_t u = 0; u < plan->unit_count; u++) {
        order_reuse(plan, &plan->units[u]);
    }
}
