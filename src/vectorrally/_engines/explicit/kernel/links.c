// Joins the lanes of neighbouring lines, and notes what a move between two may do: touch a target,
// or pass the gate. It is always said that a move may do more than it can, and never less.
#include "lanes.h"

enum { UNCLEAR = 2 };  // a climb that depends on where in its lanes the move is

// Lanes of a grid are linked if they touch, if only at a corner. Others are if their levels agree.
static void add_links(const Course *course, Arena *arena, Lanes *lanes, int way) {
    const Lane *all = lanes->lanes.items;
    const Box *bounds = &course->rules.bounds;
    LIST(Link) links = {0};
    lanes->first_link[way] = TAKE(arena, uint32_t, lanes->lanes.count + 1);
    bool by_touch = course->bitmap.bytes;
    for (size_t from = 0, to = 0; from < lanes->lanes.count && affords(arena->budget, 0); from++) {
        Int line = all[from].line + (way ? 1 : -1), number = line - bounds->low[lanes->axis];
        if (number >= 0 && line <= bounds->high[lanes->axis]) {
            Int low = by_touch ? all[from].low : all[from].level[way], high = by_touch ? all[from].high : low;
            size_t end = lanes->first_lane[number + 1];
            to = larger(to, lanes->first_lane[number]);
            while (to < end && (by_touch ? all[to].high : all[to].level[!way]) < low) to++;
            for (size_t next = to; next < end && (by_touch ? all[next].low : all[next].level[!way]) <= high; next++)
                APPEND(arena, links, (Link){next, 0});
        }
        lanes->first_link[way][from + 1] = links.count;
    }
    lanes->links[way] = links.items;
}

static void mark_used(const Course *course, Arena *arena, Lanes *lanes) {
    Lane *all = lanes->lanes.items;
    uint32_t *waiting = TAKE(arena, uint32_t, lanes->lanes.count), count = 0;
    for (Int i = 0; i < course->rules.start_count; i++) {
        const State *start = &course->rules.starts[i];
        Int number = (lanes->axis ? start->y : start->x) - course->rules.bounds.low[lanes->axis], slot = 2 * (lanes->axis ? start->x : start->y);
        for (uint32_t lane = lanes->first_lane[number]; lane < lanes->first_lane[number + 1]; lane++)
            if (!all[lane].used && all[lane].low <= slot && slot <= all[lane].high) all[lane].used = true, waiting[count++] = lane;
    }
    while (count) {
        uint32_t from = waiting[--count];
        for (int way = 0; way < 2; way++)
            for (uint32_t i = lanes->first_link[way][from]; i < lanes->first_link[way][from + 1]; i++) {
                uint32_t to = lanes->links[way][i].lane;
                if (!all[to].used) all[to].used = true, waiting[count++] = to;
            }
    }
}

// In slots on both axes: all that a move between two lanes can pass through.
static Box between(const Lane *a, const Lane *b, int axis) {
    Box box;
    box.low[axis] = 2 * smaller(a->line, b->line), box.high[axis] = 2 * larger(a->line, b->line);
    box.low[1 - axis] = smaller(a->low, b->low), box.high[1 - axis] = larger(a->high, b->high);
    return box;
}

static bool may_touch(const Region *region, const Box *slots) {
    for (size_t i = 0; i < region->count; i++) {
        const Box *extent = &region->pieces[i].extent;
        if (overlap(slots, &(Box){{2 * extent->low[0], 2 * extent->low[1]}, {2 * extent->high[0], 2 * extent->high[1]}})) return true;
    }
    return false;
}

static Targets targets_in(const Course *course, Box slots) {
    Targets targets = may_touch(&course->goal, &slots) ? GOAL : 0;
    for (Int i = 0; i < course->rules.checkpoints; i++) targets |= (Targets)may_touch(&course->checkpoints[i], &slots) << i;
    return targets;
}

static bool is_wholly_ahead(const Course *course, int axis, const Lane *lane) {
    const Side *side = &course->ahead;
    Int along = axis ? side->b : side->a, across = axis ? side->a : side->b, slot;
    if (gate_slot(course, axis, lane->line, &slot)) return across > 0 ? lane->high < slot : lane->low > slot;
    Int furthest = across > 0 ? divide(lane->high + 1, 2) : divide(lane->low, 2);
    return (Wide)along * lane->line + (Wide)across * furthest <= side->limit;
}

static int climb_of(const Course *course, int axis, const Lane *from, const Lane *to) {
    const Piece *gate = course->goal.pieces;
    Box box = between(from, to, axis);
    Int slot;
    int change = is_wholly_ahead(course, axis, to) - is_wholly_ahead(course, axis, from);
    if (gate_slot(course, axis, from->line, &slot) && gate_slot(course, axis, to->line, &slot)) return change;
    if (!may_touch(&course->goal, &box)) return 0;
    if (gate->numbers[axis] != gate->numbers[2 + axis]) {  // it ends on one of the lines, or between them
        bool intrudes = 2 * gate->extent.low[axis] < box.high[axis] && box.low[axis] < 2 * gate->extent.high[axis];
        return from->split || to->split || intrudes ? UNCLEAR : 0;
    }
    // The gate runs along the lines. If it lies on one, that line's lane says where the move passes.
    const Lane *on_gate = gate->numbers[axis] == from->line * gate->scale ? from : gate->numbers[axis] == to->line * gate->scale ? to : NULL;
    if (on_gate) box = between(on_gate, on_gate, axis);
    if (!change || !may_touch(&course->goal, &box)) return 0;
    return 2 * gate->box.low[1 - axis] <= box.low[1 - axis] && box.high[1 - axis] <= 2 * gate->box.high[1 - axis] ? change : UNCLEAR;
}

// False if the gate has an end in the open. A lap round that end is short, and needs no bound.
static bool find_climbs(const Course *course, Lanes *lanes) {
    Lane *all = lanes->lanes.items;
    for (Lane *lane = all; lane < all + lanes->lanes.count; lane++) {
        Int slot;
        lane->split = gate_slot(course, lanes->axis, lane->line, &slot) && lane->low <= slot && slot <= lane->high;
    }
    for (int way = 0; way < 2; way++)
        for (size_t from = 0; from < lanes->lanes.count; from++)
            for (uint32_t i = lanes->first_link[way][from]; all[from].used && i < lanes->first_link[way][from + 1]; i++) {
                Link *link = &lanes->links[way][i];
                if ((link->climb = climb_of(course, lanes->axis, &all[from], &all[link->lane])) == UNCLEAR) return false;
            }
    return true;
}

static void find_targets(const Course *course, Lanes *lanes, size_t number) {
    Lane *all = lanes->lanes.items, *lane = &all[number];
    int axis = lanes->axis;
    // A lap is won from behind the gate.
    Targets possible = lanes->has_sheets && is_wholly_ahead(course, axis, lane) ? ~GOAL : ~(Targets)0;
    lane->within = targets_in(course, between(lane, lane, axis)) & possible;
    for (int way = 0; way < 2; way++) {
        for (uint32_t i = lanes->first_link[way][number]; i < lanes->first_link[way][number + 1]; i++) {
            Link *link = &lanes->links[way][i];
            if (!lanes->has_sheets) link->climb = 0;
            lane->leaving[way] |= targets_in(course, between(lane, &all[link->lane], axis)) & possible;
        }
        // A move may win and then crash short of the next line. On a grid, the extent of a target
        // is a cell wider than the target, which allows for that.
        if (course->rules.finish == CROSS && !course->bitmap.bytes) {
            Box box = between(lane, lane, axis);
            box.low[axis] = box.high[axis] += way ? 1 : -1;
            box.low[1 - axis] -= 2 * course->rules.top[1 - axis], box.high[1 - axis] += 2 * course->rules.top[1 - axis];
            lane->leaving[way] |= targets_in(course, box);
        }
    }
}

bool link_lanes(const Course *course, Arena *arena, Lanes *lanes) {
    add_links(course, arena, lanes, 0);
    add_links(course, arena, lanes, 1);
    if (!affords(arena->budget, 0)) return false;
    mark_used(course, arena, lanes);
    lanes->has_sheets = course->rules.finish == LAP && find_climbs(course, lanes);
    for (size_t lane = 0; lane < lanes->lanes.count; lane++)
        if (lanes->lanes.items[lane].used) find_targets(course, lanes, lane);
    return true;
}
