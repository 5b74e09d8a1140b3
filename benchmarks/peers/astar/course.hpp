// A course, and its file. The file holds words and whole numbers, in this order:
//
//     format 2
//     rules CONTACT FINISH             touch stop|land|lap, or enter|rounded stop|land|cross|lap
//     max_speed N                      0 for none
//     bounds x1 y1 x2 y2
//     speed vx vy
//     start N x y ...
//     finish N x1 y1 x2 y2 ...         rectangles under `touch`, and otherwise blocks of cells
//     obstacles N x1 y1 x2 y2 ...      likewise
//     edges N x1 y1 x2 y2 ...          the sides of polygons and walls; only under `touch`
//     lap COUNT x1 y1 x2 y2            only if the finish is `lap`
//
// The acceleration is at most 1 on each axis. Anything else is refused, with exit code 2.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

using i64 = std::int64_t;
using u64 = std::uint64_t;

[[noreturn]] inline void refuse(const std::string& cause) {
  std::fprintf(stderr, "error: %s\n", cause.c_str());
  std::exit(2);
}

struct Point { int x, y; };

struct Box {
  int x1, y1, x2, y2;
  bool overlaps(const Box& o) const { return x1 <= o.x2 && o.x1 <= x2 && y1 <= o.y2 && o.y1 <= y2; }
  bool holds(Point p) const { return x1 <= p.x && p.x <= x2 && y1 <= p.y && p.y <= y2; }
  Point nearest(Point p) const { return {std::clamp(p.x, x1, x2), std::clamp(p.y, y1, y2)}; }
};

// A move, an edge or a gate.
struct Segment {
  Point from, to;
  int dx() const { return to.x - from.x; }
  int dy() const { return to.y - from.y; }
  int length() const { return std::max(std::abs(dx()), std::abs(dy())); }  // as a king walks
};

enum class Contact { touch, enter, rounded };
enum class Finish { stop, land, cross, lap };

constexpr int MAX_LAPS = 30;

struct Course {
  Contact contact;
  Finish rule;
  int max_speed, laps = 0;
  Box bounds;
  Point speed;
  std::vector<Point> starts;
  std::vector<Box> finish, obstacles;
  std::vector<Segment> edges;
  Segment gate{};

  bool on_grid() const { return contact != Contact::touch; }
};

inline void read_rules(const std::string& contact, const std::string& finish, Course& course) {
  auto unsupported = [&] { refuse("these rules are not supported: " + contact + " " + finish); };
  if (contact == "touch") course.contact = Contact::touch;
  else if (contact == "enter") course.contact = Contact::enter;
  else if (contact == "rounded") course.contact = Contact::rounded;
  else unsupported();
  if (finish == "stop") course.rule = Finish::stop;
  else if (finish == "land") course.rule = Finish::land;
  else if (finish == "lap") course.rule = Finish::lap;
  else if (finish == "cross" && course.on_grid()) course.rule = Finish::cross;
  else unsupported();
}

inline Course read_course(const char* name) {
  constexpr int LARGEST = 10'000'000;
  std::ifstream in(name);
  if (!in) refuse(std::string(name) + " cannot be read");
  auto word = [&] { std::string text; in >> text; return text; };
  auto expect = [&](const std::string& key) { if (word() != key) refuse("expected " + key); };
  auto number = [&] {
    i64 n;
    if (!(in >> n) || n < -LARGEST || n > LARGEST) refuse("expected a number up to 10^7");
    return int(n);
  };
  auto point = [&] { return Point{number(), number()}; };
  auto segment = [&] { return Segment{point(), point()}; };
  auto box = [&] {
    Box b{number(), number(), number(), number()};
    if (b.x1 > b.x2 || b.y1 > b.y2) refuse("a box must give its lower corner first");
    return b;
  };
  auto list = [&](const std::string& key, auto& items, auto item) {
    expect(key);
    for (int n = number(); n > 0; --n) items.push_back(item());
  };

  Course course;
  expect("format");
  expect("2");
  expect("rules");
  const std::string contact = word(), finish = word();
  read_rules(contact, finish, course);
  expect("max_speed");
  course.max_speed = number();
  if (course.max_speed <= 0) course.max_speed = 3 * LARGEST;
  expect("bounds");
  course.bounds = box();
  expect("speed");
  course.speed = point();
  list("start", course.starts, point);
  list("finish", course.finish, box);
  list("obstacles", course.obstacles, box);
  list("edges", course.edges, segment);
  if (course.rule == Finish::lap) {
    expect("lap");
    course.laps = number();
    course.gate = segment();
    if (course.laps < 1 || course.laps > MAX_LAPS) refuse("expected from 1 to 30 laps");
  }
  if (!word().empty()) refuse("there is text after the course");

  if (course.on_grid() && !course.edges.empty()) refuse("a grid has no edges");
  for (Point p : course.starts)
    if (!course.bounds.holds(p)) refuse("a start is outside the bounds");
  for (Box b : course.finish)  // so the way to the finish stays in bounds, which are convex
    if (course.rule == Finish::cross &&
        !(course.bounds.holds({b.x1, b.y1}) && course.bounds.holds({b.x2, b.y2})))
      refuse("a finish cell is outside the bounds");
  return course;
}
