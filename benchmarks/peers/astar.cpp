// Explicit search over (position, speed): the compiled peer that vectorrally is timed against.
//
//     c++ -O2 -std=c++17 astar.cpp -o astar && ./astar astar|bfs FILE
//
// FILE holds words and whole numbers, as `vectorrally._bench.peer` writes them:
//
//     format 1
//     rules rectangles touch stop      (or: rectangles touch land; cells enter cross)
//     bounds x1 y1 x2 y2
//     speed vx vy
//     start N x y ...
//     finish N x1 y1 x2 y2 ...
//     obstacles N x1 y1 x2 y2 ...
//
// The acceleration is at most 1 on each axis. Anything else is refused, with exit code 2.
// The output is one JSON object a line: each length as it is refuted, then the answer and its path.
//
// A* is bounded by the exact distance of each axis alone, within the bounds but with no obstacles.
// That bound is consistent, so the search goes level by level in f = depth + bound, deepest first.
// Expansion is partial: a state yields only the children of the current level, and is queued again
// for the next level at which it has any. So a state is stored once, at its least depth, in eight
// bytes, and nothing beyond the optimum is ever hashed or tested for collisions.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

namespace {

using i64 = std::int64_t;
using u64 = std::uint64_t;

[[noreturn]] void refuse(const std::string& cause) {
  std::fprintf(stderr, "error: %s\n", cause.c_str());
  std::exit(2);
}

// ---- The course --------------------------------------------------------------------------------

struct Point { int x, y; };
struct Car { int x, y, vx, vy; };  // also the move that ends at (x, y) with that speed

struct Box {
  int x1, y1, x2, y2;
  bool overlaps(const Box& o) const { return x1 <= o.x2 && o.x1 <= x2 && y1 <= o.y2 && o.y1 <= y2; }
  bool holds(int x, int y) const { return x1 <= x && x <= x2 && y1 <= y && y <= y2; }
};

enum class Finish { stop, land, cross };  // `cross` goes with cells, the others with rectangles

struct Course {
  Finish rule;
  Box bounds;
  Point speed;
  std::vector<Point> starts;
  std::vector<Box> finish, obstacles;
};

Course read_course(const char* name) {
  std::ifstream in(name);
  if (!in) refuse(std::string(name) + " cannot be read");
  auto word = [&] { std::string text; in >> text; return text; };
  auto expect = [&](const std::string& key) { if (word() != key) refuse("expected " + key); };
  auto number = [&] {
    i64 n;
    if (!(in >> n) || n < -10'000'000 || n > 10'000'000) refuse("expected a number up to 10^7");
    return int(n);
  };
  auto box = [&] {
    Box b{number(), number(), number(), number()};
    if (b.x1 > b.x2 || b.y1 > b.y2) refuse("a box must give its lower corner first");
    return b;
  };

  Course course;
  expect("format");
  expect("1");
  expect("rules");
  std::string rules = word();
  for (int more = 0; more < 2; ++more) rules += " " + word();
  if (rules == "rectangles touch stop") course.rule = Finish::stop;
  else if (rules == "rectangles touch land") course.rule = Finish::land;
  else if (rules == "cells enter cross") course.rule = Finish::cross;
  else refuse("these rules are not supported: " + rules);
  expect("bounds");
  course.bounds = box();
  expect("speed");
  course.speed = {number(), number()};
  expect("start");
  for (int n = number(); n > 0; --n) course.starts.push_back({number(), number()});
  expect("finish");
  for (int n = number(); n > 0; --n) course.finish.push_back(box());
  expect("obstacles");
  for (int n = number(); n > 0; --n) course.obstacles.push_back(box());
  if (!word().empty()) refuse("there is text after the obstacles");

  for (Point p : course.starts)
    if (!course.bounds.holds(p.x, p.y)) refuse("a start is outside the bounds");
  for (Box b : course.finish)  // so the way to the finish stays in bounds, which are convex
    if (course.rule == Finish::cross &&
        !(course.bounds.holds(b.x1, b.y1) && course.bounds.holds(b.x2, b.y2)))
      refuse("a finish cell is outside the bounds");
  return course;
}

// ---- Exact geometry ----------------------------------------------------------------------------

Box extent(const Car& m) {
  int x = m.x - m.vx, y = m.y - m.vy;
  return {std::min(x, m.x), std::min(y, m.y), std::max(x, m.x), std::max(y, m.y)};
}

// Twice the margin by which the move's line passes inside a box that is grown by `pad` halves.
// Where their extents overlap, the move touches the box at 0 and enters it above 0.
i64 depth_in(const Car& m, const Box& b, int pad) {
  i64 cx = i64(b.x1) + b.x2 - 2 * m.x, cy = i64(b.y1) + b.y2 - 2 * m.y;
  i64 reach = i64(b.x2 - b.x1 + pad) * std::abs(m.vy) + i64(b.y2 - b.y1 + pad) * std::abs(m.vx);
  return reach - std::abs(cx * m.vy - cy * m.vx);
}

struct Fraction {
  i64 top, bottom;
  bool operator<(const Fraction& o) const { return top * o.bottom < o.top * bottom; }
};

// How far along a move, which does meet a block of cells, it first does so.
Fraction entry(const Car& m, const Box& b) {
  auto along = [](i64 from, i64 v, i64 low, i64 high) -> Fraction {
    if (v == 0) return {0, 1};
    return {v > 0 ? 2 * (low - from) - 1 : 2 * (from - high) - 1, 2 * std::abs(v)};
  };
  return std::max({Fraction{0, 1}, along(m.x - m.vx, m.vx, b.x1, b.x2),
                   along(m.y - m.vy, m.vy, b.y1, b.y2)});
}

// Boxes filed under the squares of a coarse grid, so that a move is tested only against near ones.
class Filed {
 public:
  Filed(const Box& bounds, const std::vector<Box>& boxes) : bounds_(bounds) {
    auto squares = [&](int low, int high) { return i64((high - low) >> shift_) + 1; };
    while (squares(bounds.x1, bounds.x2) * squares(bounds.y1, bounds.y2) > 8 * i64(boxes.size()) + 1)
      ++shift_;
    columns_ = squares(bounds.x1, bounds.x2);
    squares_.resize(columns_ * squares(bounds.y1, bounds.y2));
    for (const Box& box : boxes)
      any_square(box, [&](i64 square) { squares_[square].push_back(box); return false; });
  }

  // Whether `test` holds for any box that overlaps the area.
  template <class Test> bool any(const Box& area, Test test) const {
    return any_square(area, [&](i64 square) {
      for (const Box& box : squares_[square])
        if (box.overlaps(area) && test(box)) return true;
      return false;
    });
  }

 private:
  template <class Visit> bool any_square(const Box& area, Visit visit) const {
    auto column = [&](int x) { return (std::clamp(x, bounds_.x1, bounds_.x2) - bounds_.x1) >> shift_; };
    auto row = [&](int y) { return (std::clamp(y, bounds_.y1, bounds_.y2) - bounds_.y1) >> shift_; };
    for (int r = row(area.y1), last_row = row(area.y2); r <= last_row; ++r)
      for (int c = column(area.x1), last = column(area.x2); c <= last; ++c)
        if (visit(r * columns_ + c)) return true;
    return false;
  }

  Box bounds_;
  int shift_ = 2;
  i64 columns_;
  std::vector<std::vector<Box>> squares_;
};

class Referee {
 public:
  explicit Referee(const Course& c)
      : rule_(c.rule), obstacles_(c.bounds, c.obstacles), finish_(c.bounds, c.finish) {}

  bool crashes(const Car& m) const {
    int pad = rule_ == Finish::cross;  // cells may be grazed, and rectangles may not
    return obstacles_.any(extent(m), [&](const Box& b) { return depth_in(m, b, pad) >= pad; });
  }

  bool in_finish(const Car& car) const {
    if (rule_ == Finish::stop && (car.vx || car.vy)) return false;
    return finish_.any({car.x, car.y, car.x, car.y}, [](const Box&) { return true; });
  }

  bool crosses_finish(const Car& m) const {
    Box area = extent(m);
    return finish_.any(area, [&](const Box& goal) {
      return depth_in(m, goal, 1) >= 0 && !obstacles_.any(area, [&](const Box& wall) {
        return depth_in(m, wall, 1) > 0 && entry(m, wall) < entry(m, goal);
      });
    });
  }

 private:
  Finish rule_;
  Filed obstacles_, finish_;
};

// ---- The bound ---------------------------------------------------------------------------------

constexpr int NEVER = 0xffff;
constexpr int AXIS_BITS = 29;

// The game on one axis. It numbers each (position, speed), and knows its distance from the finish.
class Axis {
 public:
  Axis(int low, int high, int start_speed) : low_(low), high_(high) {
    // Gaining n in speed takes more than n^2 / 2 of room.
    top_ = std::abs(start_speed) + int(std::sqrt(2.0 * (high - low))) + 2;
    while ((1 << shift_) <= 2 * top_) ++shift_;
    if (i64(high - low + 1) << shift_ >> AXIS_BITS) refuse("the course is too large");
  }

  // Breadth-first, backwards from the spans that the finish covers on this axis.
  void measure(const std::vector<Point>& spans, Finish rule) {
    std::vector<int> before(high_ - low_ + 2);  // the number of finish positions below each one
    for (auto [a, b] : spans)
      for (int p = std::max(a, low_); p <= std::min(b, high_); ++p) before[p - low_ + 1] = 1;
    for (size_t i = 1; i < before.size(); ++i) before[i] += before[i - 1];
    auto covers = [&](int a, int b) {
      return before[std::min(b, high_) - low_ + 1] > before[std::max(a, low_) - low_];
    };

    distance_.assign(size_t(high_ - low_ + 1) << shift_, NEVER);
    std::vector<std::uint32_t> queue;
    auto reach = [&](int p, int v, int moves) {
      if (!holds(p) || std::abs(v) > top_ || distance_[index(p, v)] != NEVER) return;
      distance_[index(p, v)] = moves;
      queue.push_back(index(p, v));
    };
    for (int p = low_; p <= high_; ++p)
      for (int v = -top_; v <= top_; ++v) {
        if (rule == Finish::cross) {
          if (covers(p + std::min(0, v - 1), p + std::max(0, v + 1))) reach(p, v, 1);
        } else if ((rule == Finish::land || v == 0) && covers(p, p)) {
          reach(p, v, 0);
        }
      }
    for (size_t next = 0; next < queue.size(); ++next) {
      int p = position(queue[next]), v = speed(queue[next]), moves = distance_[queue[next]] + 1;
      for (int a = -1; a <= 1; ++a) reach(p - v, v - a, moves);
    }
  }

  bool holds(int p) const { return low_ <= p && p <= high_; }
  u64 index(int p, int v) const { return u64(p - low_) << shift_ | (v + top_); }
  int position(u64 index) const { return int(index >> shift_) + low_; }
  int speed(u64 index) const { return int(index & ((1 << shift_) - 1)) - top_; }
  int bound(int p, int v) const {
    return !holds(p) ? NEVER : distance_.empty() ? 0 : distance_[index(p, v)];
  }

 private:
  int low_, high_, top_, shift_ = 0;
  std::vector<std::uint16_t> distance_;  // empty for breadth-first search
};

// ---- The search --------------------------------------------------------------------------------

// Open addressing with linear probing. A slot holds a key and a tag from 1 to 15, or 0.
class Seen {
 public:
  void prefetch(u64 key) const { __builtin_prefetch(&slots_[home(key)]); }
  int tag(u64 key) const { return slots_[find(key)] & 15; }
  u64 size() const { return size_; }

  void add(u64 key, int tag) {
    slots_[find(key)] = key << 4 | tag;
    if (++size_ * 8 <= slots_.size() * 5) return;
    std::vector<u64> old(slots_.size() * 2);
    old.swap(slots_);
    ++bits_;
    for (u64 slot : old)
      if (slot) slots_[find(slot >> 4)] = slot;
  }

 private:
  u64 home(u64 key) const {
    key *= 0x9e3779b97f4a7c15;
    return (key ^ key >> 32) * 0xd6e8feb86659fd93 >> (64 - bits_);
  }
  u64 find(u64 key) const {
    u64 at = home(key);
    while (slots_[at] && slots_[at] >> 4 != key) at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  int bits_ = 12;
  u64 size_ = 0;
  std::vector<u64> slots_ = std::vector<u64>(1 << 12);
};

class Search {
 public:
  Search(const Course& c, bool informed)
      : course_(c), referee_(c),
        x_(c.bounds.x1, c.bounds.x2, c.speed.x), y_(c.bounds.y1, c.bounds.y2, c.speed.y) {
    if (!informed) return;
    std::vector<Point> across, up;
    for (const Box& b : c.finish) across.push_back({b.x1, b.x2}), up.push_back({b.y1, b.y2});
    x_.measure(across, c.rule);
    y_.measure(up, c.rule);
  }

  // A shortest path, or none. `refuted` is told each length that is too short.
  template <class Tell> std::vector<Point> run(Tell refuted) {
    for (Point p : course_.starts) {
      Car car{p.x, p.y, course_.speed.x, course_.speed.y};
      if (referee_.in_finish(car)) return {p};
      int bound = std::max(x_.bound(car.x, car.vx), y_.bound(car.y, car.vy));
      if (bound == NEVER || seen_.tag(key(car))) continue;
      seen_.add(key(car), START);
      push(std::max(bound, 1), 0, key(car));
    }
    for (level_ = 1; level_ < int(open_.size()); ++level_) {
      if (open_[level_].empty()) continue;
      refuted(level_ - 1);
      for (depth_ = int(open_[level_].size()) - 1; depth_ >= 0;) {
        std::vector<u64>& bucket = open_[level_][depth_];
        if (bucket.empty()) { --depth_; continue; }
        u64 state = bucket.back();
        bucket.pop_back();
        if (expand(state)) return path_;
      }
      open_[level_] = Level();
    }
    return {};
  }

  u64 states() const { return seen_.size(); }

 private:
  using Level = std::vector<std::vector<u64>>;  // a bucket for each depth
  static constexpr int START = 10;  // the tags 1 to 9 name the acceleration that led to a state

  u64 key(const Car& c) const { return x_.index(c.x, c.vx) << AXIS_BITS | y_.index(c.y, c.vy); }
  Car car_of(u64 key) const {
    u64 across = key >> AXIS_BITS, up = key & ((1 << AXIS_BITS) - 1);
    return {x_.position(across), y_.position(up), x_.speed(across), y_.speed(up)};
  }
  static Car after(const Car& c, int choice) {
    int vx = c.vx + choice / 3 - 1, vy = c.vy + choice % 3 - 1;
    return {c.x + vx, c.y + vy, vx, vy};
  }

  void push(int level, int depth, u64 state) {
    if (level >= int(open_.size())) open_.resize(level + 1);
    if (depth >= int(open_[level].size())) open_[level].resize(depth + 1);
    open_[level][depth].push_back(state);
  }

  // Whether the race was won.
  bool expand(u64 state) {
    const Car car = car_of(state);
    const int depth = depth_ + 1, slack = level_ - depth;
    if (course_.rule == Finish::cross && slack == 0)
      for (int choice = 0; choice < 9; ++choice)
        if (referee_.crosses_finish(after(car, choice))) return won(car, after(car, choice));

    int across[3], up[3], due[9], count = 0, later = NEVER;
    for (int a = 0; a < 3; ++a) {
      across[a] = x_.bound(car.x + car.vx + a - 1, car.vx + a - 1);
      up[a] = y_.bound(car.y + car.vy + a - 1, car.vy + a - 1);
    }
    for (int choice = 0; choice < 9; ++choice) {
      int bound = std::max(across[choice / 3], up[choice % 3]);
      if (bound > slack) later = std::min(later, bound);
      if (bound != slack) continue;
      seen_.prefetch(key(after(car, choice)));
      due[count++] = choice;
    }
    for (int n = 0; n < count; ++n) {
      const Car next = after(car, due[n]);
      if (seen_.tag(key(next)) || referee_.crashes(next)) continue;
      if (slack == 0 && referee_.in_finish(next)) return won(car, next);
      seen_.add(key(next), due[n] + 1);
      push(depth + std::max(slack, 1), depth, key(next));
      if (slack > 0) depth_ = depth;
    }
    if (later != NEVER) push(depth + later, depth - 1, state);
    return false;
  }

  bool won(Car car, const Car& last) {
    path_ = {{last.x, last.y}, {car.x, car.y}};
    for (int tag; (tag = seen_.tag(key(car))) != START; path_.push_back({car.x, car.y}))
      car = {car.x - car.vx, car.y - car.vy, car.vx - (tag - 1) / 3 + 1, car.vy - (tag - 1) % 3 + 1};
    std::reverse(path_.begin(), path_.end());
    return true;
  }

  const Course& course_;
  Referee referee_;
  Axis x_, y_;
  Seen seen_;
  std::vector<Level> open_;
  int level_ = 0, depth_ = 0;
  std::vector<Point> path_;
};

}  // namespace

int main(int argc, char** argv) {
  const auto began = std::chrono::steady_clock::now();
  auto seconds = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  };
  const std::string mode = argc == 3 ? argv[1] : "";
  if (mode != "astar" && mode != "bfs") refuse("usage: astar astar|bfs FILE");
  const Course course = read_course(argv[2]);

  Search search(course, mode == "astar");
  const std::vector<Point> path = search.run([&](int moves) {
    std::printf("{\"refuted\": %d, \"seconds\": %.6f}\n", moves, seconds());
    std::fflush(stdout);
  });
  std::printf("{\"format\": 1, \"status\": \"%s\", \"seconds\": %.6f, \"states\": %llu, \"path\": [",
              path.empty() ? "unreachable" : "optimal", seconds(),
              static_cast<unsigned long long>(search.states()));
  for (size_t n = 0; n < path.size(); ++n) std::printf("%s[%d, %d]", n ? ", " : "", path[n].x, path[n].y);
  std::printf("]}\n");
  std::exit(0);  // without freeing the tables, which the system does faster
}
