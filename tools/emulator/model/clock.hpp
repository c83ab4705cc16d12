// A vector clock: for each stream, the last operation that is known to have finished.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>

namespace primer::emulator {

using StreamId = uint64_t;  // from 1
using Serial = uint64_t;    // operations are numbered from 1, in the order that the host gave them

// A number for each stream, which is 0 at first. A program may have thousands of streams, each with
// such a map. So it is a tree that shares its unchanged branches with the maps it was made from.
class StreamMap {
public:
    StreamMap() = default;
    StreamMap(StreamId stream, uint64_t value) {
        Tree* place = &root_;
        for (; stream > 1; stream /= 2)
            place = &(*place = std::make_shared<Node>())->children[stream % 2];
        *place = std::make_shared<Node>(Node{value});
    }

    uint64_t at(StreamId stream) const {
        const Node* node = root_.get();
        for (; node != nullptr && stream > 1; stream /= 2) node = node->children[stream % 2].get();
        return node != nullptr ? node->value : 0;
    }

    // Keeps the larger number for each stream.
    void merge(const StreamMap& other) { root_ = merged(root_, other.root_); }

    bool isCopyOf(const StreamMap& other) const { return root_ == other.root_; }

    // Whether all numbers pass the test. With `forgets`, a branch that passes no longer matters to
    // any map: it is not tested again, and a merge may drop it.
    template <typename Test>
    bool all(Test test, bool forgets) const {
        return all(root_.get(), test, forgets);
    }

private:
    struct Node;
    using Tree = std::shared_ptr<Node>;

    struct Node {
        uint64_t value = 0;
        std::array<Tree, 2> children{};  // by the next bit of the stream's id
        bool isForgotten = false;
        uint64_t id = ++lastId;

        // Many streams often wait for the same work. So a node remembers a few that it is known to
        // include, and its last merge that made a new node.
        std::array<uint64_t, 4> included{};
        uint64_t mergedWith = 0;
        std::weak_ptr<Node> result{};

        bool includes(const Node& other) const {
            return std::find(included.begin(), included.end(), other.id) != included.end();
        }
    };

    template <typename Test>
    static bool all(Node* node, Test& test, bool forgets) {
        if (node == nullptr || node->isForgotten) return true;
        const bool passes = (node->value == 0 || test(node->value)) &&
                            all(node->children[0].get(), test, forgets) &&
                            all(node->children[1].get(), test, forgets);
        node->isForgotten = passes && forgets;
        return passes;
    }

    static Tree merged(const Tree& a, const Tree& b) {
        if (!b || b->isForgotten || a == b || (a && a->includes(*b))) return a;
        if (!a || a->isForgotten || b->includes(*a)) return b;
        if (b->mergedWith == a->id && !b->result.expired()) return b->result.lock();
        Node both{std::max(a->value, b->value),
                  {merged(a->children[0], b->children[0]), merged(a->children[1], b->children[1])}};
        const auto isEnough = [&](const Tree& one) {
            return one->value == both.value && one->children == both.children;
        };
        Tree result = isEnough(b) ? b : isEnough(a) ? a : std::make_shared<Node>(std::move(both));
        if (result != a && result != b) b->result = result, b->mergedWith = a->id;
        auto& known = result->included;
        known = {(result == b ? a : b)->id, known[0], known[1], known[2]};
        return result;
    }

    static inline uint64_t lastId = 0;
    Tree root_;
};

struct Clock {
    StreamMap serials;
    Serial newest = 0;   // of those
    double time = 0;     // when the last of them would end on a GPU: see GpuTimeline
    Serial settled = 0;  // each operation up to this one is among them, or has finished

    void merge(const Clock& other) {
        serials.merge(other.serials);
        newest = std::max(newest, other.newest);
        time = std::max(time, other.time);
        settled = std::max(settled, other.settled);
    }
};

}  // namespace primer::emulator
