/* The whole API. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include "weft/cometbft.h"
#include "weft/commit.h"
#include "weft/fill.h"
#include "weft/fri.h"
#include "weft/gkr.h"
#include "weft/goldilocks.h"
#include "weft/lattice.h"
#include "weft/logup.h"
#include "weft/lookup.h"
#include "weft/ntt.h"
#include "weft/plan.h"
#include "weft/quotient.h"
#include "weft/stark.h"
#include "weft/transcript.h"
#include "weft/whir.h"

#endif
