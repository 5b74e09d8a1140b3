// Finds the lanes, by a sweep across the pieces or by reading a grid's bitmap. Only what is surely
// solid is counted, so no legal move is lost.
#include "lanes.h"

#include <stdlib.h>

// An exact place on a line: whole + rest / per, in parts of a cell, then nudged by less than any fraction.
typedef struct {
    Wide whole;
    Int rest, per, nudge;
} Height;

// Where a piece covers the present line. It is convex, so it also covers all between two such cuts.
typedef struct {
    Height bottom, top;
    const Piece *piece;
    Int first_line, last_line;
} Cut;

static Height height_of(Wide numerator, Int denominator, Int nudge) {
    Wide whole = divide_wide(numerator, denominator);
    return (Height){whole, (Int)(numerator - whole * denominator), denominator, nudge};
}

static Height exactly(Int place, Int nudge) { return (Height){place, 0, 1, nudge}; }

static int compare_heights(const Height *a, const Height *b) {
    Wide gap = a->whole - b->whole;
    if (!gap) gap = (Wide)a->rest * b->per - (Wide)b->rest * a->per;
    if (!gap) gap = a->nudge - b->nudge;
    return (gap > 0) - (gap < 0);
}

static int by_bottom(const void *a, const void *b) { return compare_heights(&((const Cut *)a)->bottom, &((const Cut *)b)->bottom); }

static int by_first_line(const void *a, const void *b) {
    Int gap = ((const Cut *)a)->first_line - ((const Cut *)b)->first_line;
    return (gap > 0) - (gap < 0);
}

static Int slot_of(const Height *height, Int scale) {
    Int cell = divide((Int)height->whole, scale);
    return 2 * cell + (height->rest || height->whole != cell * scale);
}

// The first slot with a point above the height (way = 1), or below it (way = -1).
static Int slot_beyond(const Height *height, Int scale, Int way) {
    Int slot = slot_of(height, scale);
    return slot % 2 || height->nudge == -way ? slot : slot + way;
}

static Int square_root(Wide square) {
    Int root = 0;
    for (Int bit = (Int)1 << 50; bit; bit >>= 1)
        if ((Wide)(root + bit) * (root + bit) <= square) root += bit;
    return root;
}

static Height side_at(const Side *side, int axis, Int line, Int scale, Int nudge) {
    Int along = axis ? side->b : side->a, across = axis ? side->a : side->b;
    Wide room = side->reach - (Wide)along * line * scale;
    return height_of(across > 0 ? room : -room, magnitude(across), nudge);
}

static void cut_at(Cut *cut, int axis, Int line) {
    const Piece *piece = cut->piece;
    // A seam has the inside of its polygon on both sides, so it is a little wider than a point.
    Int inwards = piece->kind == SEAM ? -1 : piece->open, low = piece->numbers[1 - axis], high = low;
    if (piece->kind == CIRCLE) {
        Wide radius = piece->numbers[2], off = line * piece->scale - piece->numbers[axis];
        Int half = square_root(radius * radius - off * off);
        low -= half, high += half;
    }
    for (Int i = 1; i < piece->count; i++)
        low = smaller(low, piece->numbers[2 * i + 1 - axis]), high = larger(high, piece->numbers[2 * i + 1 - axis]);
    cut->bottom = exactly(low, inwards), cut->top = exactly(high, -inwards);
    for (Int i = 0; i < piece->slanted; i++) {
        bool is_top = (axis ? piece->sides[i].a : piece->sides[i].b) > 0;
        Height height = side_at(&piece->sides[i], axis, line, piece->scale, is_top ? -inwards : inwards);
        if (is_top && compare_heights(&height, &cut->top) < 0) cut->top = height;
        if (!is_top && compare_heights(&height, &cut->bottom) > 0) cut->bottom = height;
    }
}

bool gate_slot(const Course *course, int axis, Int line, Int *slot) {
    const Piece *gate = course->goal.pieces;
    if (course->rules.finish != LAP || gate->numbers[axis] == gate->numbers[2 + axis]) return false;
    if (line < gate->box.low[axis] || line > gate->box.high[axis]) return false;
    Height height = side_at(&course->ahead, axis, line, gate->scale, 0);
    *slot = slot_of(&height, gate->scale);
    return true;
}

// The lanes between the cuts, which are sorted. A move cannot change sides of a piece that reaches
// from one line to the next. So it has the same such pieces below it on both, and the same sum of
// their numbers: its level.
static void add_gaps(const Course *course, Int line, const Cut *cuts, size_t count, Arena *arena, Lanes *lanes) {
    const Box *bounds = &course->rules.bounds;
    Int scale = course->rules.scale, level[2] = {0, 0};
    Height floor = exactly(bounds->low[1 - lanes->axis] * scale, -1), ceiling = exactly(bounds->high[1 - lanes->axis] * scale, 1);
    for (size_t i = 0; i <= count && compare_heights(&floor, &ceiling) < 0; i++) {
        const Height *next = i < count && compare_heights(&cuts[i].bottom, &ceiling) < 0 ? &cuts[i].bottom : &ceiling;
        if (compare_heights(&floor, next) < 0) {
            Lane lane = {.line = line, .low = slot_beyond(&floor, scale, 1), .high = slot_beyond(next, scale, -1), .level = {level[0], level[1]}};
            APPEND(arena, lanes->lanes, lane);
        }
        if (next == &ceiling) return;
        Int number = cuts[i].piece - course->obstacles.pieces + 1;
        if (cuts[i].first_line < line) level[0] += number;
        if (cuts[i].last_line > line) level[1] += number;
        if (compare_heights(&cuts[i].top, &floor) > 0) floor = cuts[i].top;
    }
}

// Each solid piece with the lines that it covers, in the order in which a sweep meets them.
static size_t solid_cuts(const Course *course, int axis, Cut *cuts) {
    size_t count = 0;
    for (size_t i = 0; i < course->obstacles.count; i++) {
        const Piece *piece = &course->obstacles.pieces[i];
        Int ends = piece->kind == SEAM;  // which are not part of it
        Cut cut = {.piece = piece, .first_line = piece->box.low[axis] + ends, .last_line = piece->box.high[axis] - ends};
        bool is_empty = piece->kind == CIRCLE && piece->open && !piece->numbers[2];
        if (piece->unconditional && piece->kind != RASTER && !is_empty) cuts[count++] = cut;
    }
    qsort(cuts, count, sizeof *cuts, by_first_line);
    return count;
}

static void add_runs_of_road(const Course *course, Int line, Arena *arena, Lanes *lanes) {
    const Bitmap *bitmap = &course->bitmap;
    Int low = course->rules.bounds.low[1 - lanes->axis], high = course->rules.bounds.high[1 - lanes->axis];
    const uint8_t *first = lanes->axis ? cell_at(bitmap, low, line) : cell_at(bitmap, line, low);
    Int stride = lanes->axis ? bitmap->height : 1;
    for (Int place = low; place <= high; place++) {
        Int begin = place;
        while (place <= high && !(first[(place - low) * stride] & 1)) place++;
        if (place > begin) APPEND(arena, lanes->lanes, (Lane){.line = line, .low = 2 * begin - 1, .high = 2 * place - 1});
    }
}

bool find_lanes(const Course *course, int axis, bool blind, size_t most, Arena *arena, Lanes *lanes) {
    Int first = course->rules.bounds.low[axis], last = course->rules.bounds.high[axis];
    if ((size_t)(last - first) >= most) return false;
    *lanes = (Lanes){.axis = axis, .first_lane = TAKE(arena, uint32_t, last - first + 2)};
    Cut *cuts = TAKE(arena, Cut, course->obstacles.count);  // those on the present line are kept at its front
    size_t count = blind ? 0 : solid_cuts(course, axis, cuts), active = 0, met = 0, work = 0;
    for (Int line = first; line <= last; line++) {
        while (met < count && cuts[met].first_line <= line) cuts[active++] = cuts[met++];
        for (size_t i = active; i--;) {
            if (cuts[i].last_line < line) cuts[i] = cuts[--active];
            else cut_at(&cuts[i], axis, line);
        }
        qsort(cuts, active, sizeof *cuts, by_bottom);
        if (course->bitmap.bytes && !blind) add_runs_of_road(course, line, arena, lanes);
        else add_gaps(course, line, cuts, active, arena, lanes);
        lanes->first_lane[line - first + 1] = lanes->lanes.count;
        if (lanes->lanes.count > most || (work += active) > 8 * most || !affords(arena->budget, 0)) return false;
    }
    return true;
}
