// The rules of one move. The search sees to the acceleration, the speed and the bounds.
#pragma once

#include "geometry.hpp"

class Referee {
 public:
  explicit Referee(const Course& c)
      : course_(c), clearance_(c), goals_(c.bounds, c.finish), edges_(c.bounds, c.edges),
        boxes_(c.bounds, c.on_grid() ? std::vector<Box>() : c.obstacles),
        walls_(c.on_grid() ? c.bounds : Box{}, c.obstacles),
        finish_(c.on_grid() ? c.bounds : Box{}, c.finish) {}

  // Of a move that ends within the bounds.
  bool crashes(Segment move) const {
    if (clearance_.clears(move)) return false;
    if (!course_.on_grid()) return boxes_.touched_by(move) || edges_.touched_by(move);
    return walls_.holds(move.to) ||
           walk(move, [&](Point cell, bool entered) { return entered && walls_.holds(cell); });
  }

  bool in_finish(Point p, Point speed) const {
    if (course_.rule == Finish::stop && (speed.x || speed.y)) return false;
    return goals_.overlaps({p.x, p.y, p.x, p.y});
  }

  // Whether the move meets a finish cell before any wall. It may end anywhere.
  bool crosses_finish(const Segment& move) const {
    if (!goals_.overlaps(extent(move))) return false;
    bool arrives = false;
    walk(move, [&](Point cell, bool entered) {
      if (!course_.bounds.holds(cell)) return entered;
      const bool blocked = entered && walls_.holds(cell);
      // A cell that is both is touched before it is entered, but `rounded` meets it all at once.
      arrives = finish_.holds(cell) && !(blocked && course_.contact == Contact::rounded);
      return arrives || blocked;
    });
    return arrives;
  }

  // What the move adds to the sum of laps: 1, 0 or -1.
  int gate_change(Segment move) const {
    const Segment& gate = course_.gate;
    if (!course_.laps || !extent(move).overlaps(extent(gate)) || !touches(move, gate)) return 0;
    return (side(gate, move.to) >= 0) - (side(gate, move.from) >= 0);
  }

 private:
  // Visits in order the cells that a move meets after its first, until `visit` gives true.
  template <class Visit> bool walk(const Segment& move, Visit visit) const {
    if (course_.contact == Contact::rounded) return walk_rounded(move, visit);
    // Amanatides and Woo's traversal. `lead` compares the times of the next border on each axis.
    const int across = std::abs(move.dx()), up = std::abs(move.dy());
    const Point step{move.dx() < 0 ? -1 : 1, move.dy() < 0 ? -1 : 1};
    int lead = across - up;
    for (Point cell = move.from; cell.x != move.to.x || cell.y != move.to.y;) {
      const bool sideways = lead >= 0, upward = lead <= 0;
      if (sideways && upward &&  // through a corner, grazing the two cells beside it
          (visit({cell.x + step.x, cell.y}, false) || visit({cell.x, cell.y + step.y}, false)))
        return true;
      if (sideways) cell.x += step.x, lead -= 2 * up;
      if (upward) cell.y += step.y, lead += 2 * across;
      if (visit(cell, true)) return true;
    }
    return false;
  }

  // Bresenham's line, with exact halves going up.
  template <class Visit> static bool walk_rounded(const Segment& move, Visit visit) {
    const int steps = move.length();
    auto advance = [&](int& place, int& excess, int way) {
      excess += 2 * way;
      if (excess >= 2 * steps) excess -= 2 * steps, ++place;
      if (excess < 0) excess += 2 * steps, --place;
    };
    Point cell = move.from, excess{steps, steps};
    for (int step = 0; step < steps; ++step) {
      advance(cell.x, excess.x, move.dx());
      advance(cell.y, excess.y, move.dy());
      if (visit(cell, true)) return true;
    }
    return false;
  }

  const Course& course_;
  Clearance clearance_;
  Filed<Box> goals_;
  Filed<Segment> edges_;
  Filed<Box> boxes_;
  Cells walls_, finish_;  // of a grid
};
