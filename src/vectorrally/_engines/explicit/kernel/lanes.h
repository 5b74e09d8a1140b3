// A course as one axis sees it: on each whole line across that axis, the stretches that are free.
//
// A legal move is a straight segment through free space, so it passes from lane to linked lane, one
// line after the other and never turning back. Forgetting where in its lane the car is leaves a
// problem in one dimension that still knows which way round the walls the car must go.
#pragma once

#include "course.h"

// What a move may touch: a bit for each checkpoint, and this one for the goal.
typedef uint64_t Targets;
#define GOAL ((Targets)1 << 63)

// Places on a line are counted in *slots*: 2n is the point n, and 2n + 1 all between n and n + 1.
typedef struct {
    Int line, low, high;  // the slots that hold the lane
    Int level[2];         // which obstacles lie below it, of those that reach the line before, and after
    bool split;           // by the gate
    bool used;            // the car can get there
    Targets within;       // by a move along the line
    Targets leaving[2];   // on the way to the line before, and after
} Lane;

// Lap sums are *sheets*: copies of all lanes, like the turns of a spiral staircase. A point's sheet
// is its lap sum, less one if it is ahead in a lane that the gate splits. So a lane is in one sheet.
typedef struct {
    uint32_t lane;
    int32_t climb;  // in sheets
} Link;

typedef struct {
    int axis;
    LIST(Lane) lanes;      // line by line
    uint32_t *first_lane;  // of each line, from the low bound
    uint32_t *first_link[2];
    Link *links[2];  // of each lane, to the line before and the line after
    bool has_sheets;
} Lanes;

// False if there would be more than `most`. `blind` ignores the obstacles: each line is one lane.
bool find_lanes(const Course *course, int axis, bool blind, size_t most, Arena *arena, Lanes *lanes);

// Links the lanes that the car can get to, and notes what it may touch from each.
bool link_lanes(const Course *course, Arena *arena, Lanes *lanes);

// The slot in which the gate crosses a line. False if it does not, or runs along it.
bool gate_slot(const Course *course, int axis, Int line, Int *slot);
