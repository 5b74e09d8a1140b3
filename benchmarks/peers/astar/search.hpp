// A* with partial expansion (Yoshizumi, Miura and Ishida, 2000).
//
// The bound is consistent, so the search goes level by level in f = depth + bound, deepest first.
// A state yields only the children of the current level, and is queued again for the next level at
// which it has any. So a state is first met at its least depth, and nothing beyond the optimum is
// ever stored or tested for collisions. With no bound, this is breadth-first search.
#pragma once

#include "bounds.hpp"
#include "moves.hpp"
#include "referee.hpp"

class Search {
 public:
  Search(const Course& c, bool informed)
      : course_(c), referee_(c), x_(c.bounds.x1, c.bounds.x2, c.speed.x, c.max_speed),
        y_(c.bounds.y1, c.bounds.y2, c.speed.y, c.max_speed), route_(c.bounds) {
    if (!informed || c.rule == Finish::lap) return;
    std::vector<Point> across, up;
    for (const Box& b : c.finish) across.push_back({b.x1, b.x2}), up.push_back({b.y1, b.y2});
    x_.measure(across, c.rule);
    y_.measure(up, c.rule);
    if (c.obstacles.empty()) return;
    route_.measure(c, std::max(x_.top(), y_.top()));
    // Among shapes, a route that makes no detour costs more to look up than it saves.
    auto makes_a_detour = [&](Point p) { return bound(p, c.speed) > by_axes(p, c.speed); };
    if (!c.on_grid() && std::none_of(c.starts.begin(), c.starts.end(), makes_a_detour))
      route_.forget();
  }

  // A shortest path, or none. `refuted` is told each length that is too short.
  template <class Tell> std::vector<Point> run(Tell refuted) {
    const Point v = course_.speed;
    for (Point p : course_.starts) {
      if (referee_.in_finish(p, v)) return {p};
      if (bound(p, v) != NEVER) push(std::max(bound(p, v), 1), 0, {p, v, course_.laps + 1});
    }
    for (level_ = 1; level_ < int(open_.size()); ++level_) {
      if (open_[level_].empty()) continue;
      refuted(level_ - 1);
      while (!open_[level_].empty())
        if (expand_deepest()) return path_;
      open_[level_] = Level();
    }
    return {};
  }

  u64 states() const { return states_; }

 private:
  // A sheet is the sum of laps, shifted so that the least legal one is 0.
  struct Car { Point at, speed; int sheet; };
  using Level = std::vector<std::vector<u64>>;  // packed cars, in a bucket for each depth

  MoveKey key(Point p, Point v, int sheet) const {
    return {x_.index(p.x, v.x), y_.index(p.y, v.y), u64(sheet)};
  }

  u64 pack(const Car& c) const {
    const auto [across, up, sheet] = key(c.at, c.speed, c.sheet);
    return (sheet << AXIS_BITS | across) << AXIS_BITS | up;
  }

  Car unpack(u64 packed) const {
    const u64 mask = (1 << AXIS_BITS) - 1, across = packed >> AXIS_BITS & mask, up = packed & mask;
    return {{x_.position(across), y_.position(up)}, {x_.speed(across), y_.speed(up)},
            int(packed >> 2 * AXIS_BITS)};
  }

  int by_axes(Point p, Point v) const { return std::max(x_.bound(p.x, v.x), y_.bound(p.y, v.y)); }
  int bound(Point p, Point v) const { return with_route(by_axes(p, v), p, v); }

  int with_route(int bound, Point p, Point v) const {
    if (!route_.is_measured() || bound == NEVER) return bound;
    return std::max(bound, route_.bound(p, v));
  }

  void push(int level, int depth, const Car& car) {
    if (level >= int(open_.size())) open_.resize(level + 1);
    if (depth >= int(open_[level].size())) open_[level].resize(depth + 1);
    std::vector<u64>& bucket = open_[level][depth];
    if (bucket.empty()) bucket.reserve(32);  // on a long road, most buckets stay this small
    bucket.push_back(pack(car));
  }

  // Takes a few cars at once, so that their bricks are fetched from memory side by side.
  // Gives whether the race was won.
  bool expand_deepest() {
    constexpr int BATCH = 32;
    const int depth = int(open_[level_].size()) - 1;
    std::vector<u64>& bucket = open_[level_].back();
    Car cars[BATCH];
    int count = 0;
    for (; count < BATCH && !bucket.empty(); bucket.pop_back()) {
      const Car& car = cars[count++] = unpack(bucket.back());
      moves_.prefetch(key(car.at, car.speed, car.sheet));
    }
    if (count == 0) open_[level_].pop_back();
    return std::any_of(cars, cars + count, [&](const Car& car) { return expand(car, depth); });
  }

  bool expand(const Car& car, int depth) {
    const auto [at, speed, sheet] = car;
    const int slack = level_ - depth - 1;  // the bound of the children that are due
    if (slack == 0 && course_.rule == Finish::cross && crosses_finish(car, depth)) return true;

    const MoveKey coasting = key(at, speed, sheet);
    const unsigned untried = ~moves_.tried_around(coasting) & Moves::ALL_NINE;
    if (!untried) return false;
    const Children children = sort_out(car, slack, untried);
    for (unsigned due = children.due; due; due &= due - 1) {
      const int bit = __builtin_ctz(due), ax = bit / 8 - 1, ay = bit % 8 - 1;
      const Point v{speed.x + ax, speed.y + ay}, to{at.x + v.x, at.y + v.y};
      moves_.mark({coasting.across + ax, coasting.up + ay, coasting.sheet}, 3 * (ax + 1) + ay + 1);
      const Car next{to, v, sheet + referee_.gate_change({at, to})};
      if (next.sheet < 0 || referee_.crashes({at, to})) continue;
      if (slack == 0 && has_won(next)) return won(car, depth, to);
      ++states_;
      push(depth + 1 + std::max(slack, 1), depth + 1, next);
    }
    if (children.later != NEVER) push(depth + 1 + children.later, depth, car);
    return false;
  }

  struct Children {
    unsigned due = 0;   // those whose bound is the slack, as bits like those of `tried_around`
    int later = NEVER;  // the least bound above that
  };

  // Written without branches where it can be, since no processor could predict them.
  Children sort_out(const Car& car, int slack, unsigned untried) const {
    Children children;
    int across[3], up[3];
#pragma GCC unroll 3
    for (int n = 0; n < 3; ++n) {
      across[n] = x_.bound_on_arriving(car.at.x + car.speed.x + n - 1, car.speed.x + n - 1);
      up[n] = y_.bound_on_arriving(car.at.y + car.speed.y + n - 1, car.speed.y + n - 1);
    }
#pragma GCC unroll 9
    for (int n = 0; n < 9; ++n) {
      const Point v{car.speed.x + n / 3 - 1, car.speed.y + n % 3 - 1};
      const Point to{car.at.x + v.x, car.at.y + v.y};
      const int bound = with_route(std::max(across[n / 3], up[n % 3]), to, v);
      const int bit = n / 3 * 8 + n % 3, is_later = untried >> bit & (bound > slack);
      children.due |= unsigned(bound == slack) << bit;
      children.later = std::min(children.later, bound | (NEVER & (is_later - 1)));
    }
    children.due &= untried;
    return children;
  }

  bool has_won(const Car& car) const {
    if (course_.rule == Finish::lap) return car.sheet == 2 * course_.laps + 1;
    return course_.rule != Finish::cross && referee_.in_finish(car.at, car.speed);
  }

  bool crosses_finish(const Car& car, int depth) {
    for (int vx = car.speed.x - 1; vx <= car.speed.x + 1; ++vx)
      for (int vy = car.speed.y - 1; vy <= car.speed.y + 1; ++vy) {
        const Segment move{car.at, {car.at.x + vx, car.at.y + vy}};
        if (move.length() <= course_.max_speed && referee_.crosses_finish(move))
          return won(car, depth, move.to);
      }
    return false;
  }

  // Follows the accelerations back from the car that makes the winning move.
  bool won(Car car, int depth, Point last) {
    path_ = {last, car.at};
    for (; depth > 0; --depth) {
      const Point v = car.speed, from{car.at.x - v.x, car.at.y - v.y};
      const int sheet = car.sheet - referee_.gate_change({from, car.at});
      const int choice = moves_.choice(key(from, v, sheet));
      car = {from, {v.x - (choice / 3 - 1), v.y - (choice % 3 - 1)}, sheet};
      path_.push_back(from);
    }
    std::reverse(path_.begin(), path_.end());
    return true;
  }

  const Course& course_;
  Referee referee_;
  Axis x_, y_;
  Route route_;
  Moves moves_;
  std::vector<Level> open_;
  int level_ = 0;
  u64 states_ = 0;
  std::vector<Point> path_;
};
