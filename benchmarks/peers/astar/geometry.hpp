// Exact tests between segments and boxes, and the tables that spare most of them.
#pragma once

#include <cmath>
#include <utility>

#include "course.hpp"

inline Box extent(const Box& box) { return box; }

inline Box extent(const Segment& s) {
  return {std::min(s.from.x, s.to.x), std::min(s.from.y, s.to.y),
          std::max(s.from.x, s.to.x), std::max(s.from.y, s.to.y)};
}

// 1 if the point lies to the left of the segment's line, -1 to the right, and 0 on it.
inline int side(const Segment& s, Point p) {
  i64 area = i64(s.dx()) * (p.y - s.from.y) - i64(s.dy()) * (p.x - s.from.x);
  return (area > 0) - (area < 0);
}

// Whether two closed shapes, whose extents are known to overlap, share a point.
inline bool touches(const Segment& s, const Segment& t) {
  return side(s, t.from) * side(s, t.to) <= 0 && side(t, s.from) * side(t, s.to) <= 0;
}

inline bool touches(const Segment& s, const Box& b) {
  i64 cx = i64(b.x1) + b.x2 - 2 * s.to.x, cy = i64(b.y1) + b.y2 - 2 * s.to.y;
  i64 reach = i64(b.x2 - b.x1) * std::abs(s.dy()) + i64(b.y2 - b.y1) * std::abs(s.dx());
  return std::abs(cx * s.dy() - cy * s.dx()) <= reach;
}

// The bounds, cut into at most `most` squares whose side is a power of two.
class Squares {
 public:
  Squares(const Box& bounds, i64 most) : bounds_(bounds) {
    while (i64(columns()) * rows() > most) ++shift_;
  }

  int shift() const { return shift_; }
  int columns() const { return column(bounds_.x2) + 1; }
  int rows() const { return row(bounds_.y2) + 1; }
  size_t size() const { return size_t(columns()) * rows(); }
  size_t index(Point p) const { return size_t(row(p.y)) * columns() + column(p.x); }

  // The columns and rows of the squares under an area, or of the nearest ones.
  Box under(const Box& area) const {
    Point low = bounds_.nearest({area.x1, area.y1}), high = bounds_.nearest({area.x2, area.y2});
    return {column(low.x), row(low.y), column(high.x), row(high.y)};
  }

  // Closed, so that together the squares cover the gaps between whole points too.
  Box square(int column, int row) const {
    int x = bounds_.x1 + (column << shift_), y = bounds_.y1 + (row << shift_);
    return {x, y, x + (1 << shift_), y + (1 << shift_)};
  }

 private:
  int column(int x) const { return (x - bounds_.x1) >> shift_; }
  int row(int y) const { return (y - bounds_.y1) >> shift_; }

  Box bounds_;
  int shift_ = 0;
};

// Shapes filed under the squares that they meet, so that a move is tested only against near ones.
template <class Shape> class Filed {
 public:
  Filed(const Box& bounds, const std::vector<Shape>& shapes)
      : squares_(bounds, std::min(16 * i64(shapes.size()) + 1, area_of(bounds) / 16 + 1)),
        files_(squares_.size()) {
    for (const Shape& shape : shapes) {
      const Box span = squares_.under(extent(shape));
      for (int row = span.y1; row <= span.y2; ++row)
        for (int column = span.x1; column <= span.x2; ++column)
          if (passes(shape, squares_.square(column, row)))
            files_[row * squares_.columns() + column].push_back({extent(shape), shape});
    }
  }

  // Whether `test` holds for any shape whose extent overlaps the area.
  template <class Test> bool any(const Box& area, Test test) const {
    const Box span = squares_.under(area);
    const int columns = squares_.columns();
    for (int row = span.y1; row <= span.y2; ++row)
      for (int column = span.x1; column <= span.x2; ++column)
        for (const auto& [its_extent, shape] : files_[row * columns + column])
          if (its_extent.overlaps(area) && test(shape)) return true;
    return false;
  }

  bool overlaps(const Box& area) const { return any(area, [](const Shape&) { return true; }); }

  bool touched_by(const Segment& move) const {
    return any(extent(move), [&](const Shape& shape) { return touches(move, shape); });
  }

 private:
  static i64 area_of(const Box& b) { return i64(b.x2 - b.x1 + 1) * (b.y2 - b.y1 + 1); }
  static bool passes(const Box&, const Box&) { return true; }
  static bool passes(const Segment& edge, const Box& square) { return touches(edge, square); }

  Squares squares_;
  std::vector<std::vector<std::pair<Box, Shape>>> files_;
};

// The cells of some blocks: a map where it fits in memory, and otherwise the blocks themselves.
class Cells {
 public:
  static constexpr i64 MAX_MAPPED = 1 << 26;

  Cells(const Box& bounds, const std::vector<Box>& blocks)
      : cells_(bounds, MAX_MAPPED), blocks_(bounds, is_mapped() ? std::vector<Box>() : blocks) {
    if (!is_mapped()) return;
    map_.resize(cells_.size());
    for (const Box& block : blocks) {
      if (!block.overlaps(bounds)) continue;
      const Box span = cells_.under(block);
      for (int row = span.y1; row <= span.y2; ++row)
        std::fill_n(&map_[size_t(row) * cells_.columns() + span.x1], span.x2 - span.x1 + 1, 1);
    }
  }

  // Of a point within the bounds.
  bool holds(Point p) const {
    return is_mapped() ? map_[cells_.index(p)] : blocks_.overlaps({p.x, p.y, p.x, p.y});
  }

 private:
  bool is_mapped() const { return cells_.shift() == 0; }

  Squares cells_;
  Filed<Box> blocks_;
  std::vector<std::uint8_t> map_;
};

// How far each point is, at least, from the outline of any obstacle: a distance transform.
class Clearance {
 public:
  explicit Clearance(const Course& course)
      : bounds_(course.bounds), squares_(bounds_, 1 << 20), distance_(squares_.size(), FAR) {
    for (const Segment& edge : course.edges) trace(edge);
    for (const Box& box : course.obstacles) {
      const Point a = bounds_.nearest({box.x1, box.y1}), c = bounds_.nearest({box.x2, box.y2});
      const Point b{c.x, a.y}, d{a.x, c.y};
      for (const Segment& edge : {Segment{a, b}, {b, c}, {c, d}, {d, a}}) trace(edge);
    }
    for (int pass = 0; pass < 2; ++pass) {  // turned round, the same pass serves the other way
      spread();
      std::reverse(distance_.begin(), distance_.end());
    }
  }

  // Whether a move within the bounds is too short to get out of the room around its two ends.
  bool clears(const Segment& move) const { return room(move.from) + room(move.to) > move.length(); }

 private:
  static constexpr int FAR = 254;

  // Each point of an outline is within one square's side of a point in a marked square.
  void trace(const Segment& edge) {
    const int steps = (edge.length() >> squares_.shift()) + 1;
    auto part = [&](int way, int step) { return int(std::lround(double(way) * step / steps)); };
    for (int step = 0; step <= steps; ++step) {
      Point p{edge.from.x + part(edge.dx(), step), edge.from.y + part(edge.dy(), step)};
      distance_[squares_.index(bounds_.nearest(p))] = 0;
    }
  }

  // Each square learns from its neighbours to the left and below.
  void spread() {
    const int columns = squares_.columns();
    for (int row = 0; row < squares_.rows(); ++row) {
      std::uint8_t* here = &distance_[size_t(row) * columns];
      for (int c = 0; c < columns; ++c) {
        int least = c ? here[c - 1] : FAR;
        if (row)
          for (int near : {std::max(c - 1, 0), c, std::min(c + 1, columns - 1)})
            least = std::min<int>(least, here[near - columns]);
        here[c] = std::min<int>(here[c], least + 1);
      }
    }
  }

  int room(Point p) const {
    const int squares = distance_[squares_.index(p)];
    return squares < 2 ? 0 : ((squares - 2) << squares_.shift()) + 1;
  }

  Box bounds_;
  Squares squares_;
  std::vector<std::uint8_t> distance_;  // in squares
};
