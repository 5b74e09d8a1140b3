// The moves that the search has tried: a bit for each, and the acceleration that first led to it.
//
// A state is filed as the move that led to it, by the point that it left. So the nine children of a
// state are neighbours, and mostly share one brick of 8 x 8 speeds, which is one word. Bricks are
// kept in a hash table with linear probing, so memory follows the states that are visited.
#pragma once

#include <sys/mman.h>

#include <new>
#include <utility>

#include "bounds.hpp"

// Each axis's number for the move's first point and its speed, and the sheet of that point.
struct MoveKey { u64 across, up, sheet; };

// 2^bits zeroed items, in large pages where the system has them.
template <class Item> class Pages {
 public:
  explicit Pages(int bits) : bytes_(sizeof(Item) << bits) {
    void* memory = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes_, MADV_HUGEPAGE);
#endif
    items_ = static_cast<Item*>(memory);
  }
  Pages(const Pages&) = delete;
  ~Pages() { munmap(items_, bytes_); }

  void swap(Pages& other) { std::swap(items_, other.items_), std::swap(bytes_, other.bytes_); }
  Item& operator[](u64 at) const { return items_[at]; }

 private:
  size_t bytes_;
  Item* items_;
};

class Moves {
 public:
  static constexpr unsigned ALL_NINE = 0x070707;  // of `tried_around`

  // Fetches the bricks around a move. GCC drops a call that only prefetches.
  [[gnu::always_inline]] void prefetch(const MoveKey& k) const {
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; ++corner) {
      const u64 at = home(name_of({k.across - 1 + (corner & 2), k.up - 1 + corner % 2 * 2, k.sheet}));
      __builtin_prefetch(&bricks_[at]);
      __builtin_prefetch(&choices_[at]);
    }
  }

  // Bit 8 (ax + 1) + (ay + 1) says whether the move whose speed differs by (ax, ay) was tried.
  unsigned tried_around(const MoveKey& k) const {
    const int row = (k.across - 1) & 7, column = (k.up - 1) & 7;
    const u64 own_columns = u64(0x0101010101010101) * (0xff >> column);
    auto band = [&](u64 across) {  // eight rows, from that column on
      u64 bits = word({across, k.up - 1, k.sheet}) >> column & own_columns;
      if (column > 5) bits |= word({across, k.up + 1, k.sheet}) << (8 - column) & ~own_columns;
      return bits;
    };
    u64 bits = band(k.across - 1) >> 8 * row;
    if (row > 5) bits |= band(k.across + 1) << 8 * (8 - row);
    return bits & ALL_NINE;
  }

  // `choice` is any number below 16.
  void mark(const MoveKey& k, int choice) {
    const u64 name = name_of(k);
    u64 at = find(name);
    if (!bricks_[at].name) {
      if (++used_ * 2 > slots()) grow(), at = find(name);
      bricks_[at].name = name;
    }
    bricks_[at].tried |= u64(1) << (8 * (k.across & 7) + (k.up & 7));
    choices_[at].rows[k.across & 7] |= std::uint32_t(choice) << 4 * (k.up & 7);
  }

  int choice(const MoveKey& k) const {
    return choices_[find(name_of(k))].rows[k.across & 7] >> 4 * (k.up & 7) & 15;
  }

 private:
  struct Brick { u64 name, tried; };          // both 0 in an empty slot
  struct Choices { std::uint32_t rows[8]; };  // kept apart, since only the path reads them

  static u64 name_of(const MoveKey& k) {
    return ((k.sheet + 1) << (AXIS_BITS - 3) | k.across >> 3) << (AXIS_BITS - 3) | k.up >> 3;
  }

  u64 slots() const { return u64(1) << bits_; }
  u64 word(const MoveKey& k) const { return bricks_[find(name_of(k))].tried; }

  u64 home(u64 name) const {
    name *= 0x9e3779b97f4a7c15;
    return (name ^ name >> 32) * 0xd6e8feb86659fd93 >> (64 - bits_);
  }

  u64 find(u64 name) const {
    u64 at = home(name);
    while (bricks_[at].name != name && bricks_[at].name) at = (at + 1) & (slots() - 1);
    return at;
  }

  void grow() {
    const u64 count = slots();
    ++bits_;
    Pages<Brick> bricks(bits_);
    Pages<Choices> choices(bits_);
    bricks.swap(bricks_), choices.swap(choices_);
    for (u64 old = 0; old < count; ++old) {
      if (!bricks[old].name) continue;
      const u64 at = find(bricks[old].name);
      bricks_[at] = bricks[old], choices_[at] = choices[old];
    }
  }

  int bits_ = 10;
  u64 used_ = 0;
  Pages<Brick> bricks_{bits_};
  Pages<Choices> choices_{bits_};
};
