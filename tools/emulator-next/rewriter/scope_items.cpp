#include "rewriter/scope_items.hpp"

#include <algorithm>

#include "rewriter/declarations.hpp"

namespace primer::emulator {
namespace {

class ItemReader {
public:
    ItemReader(const Tokens& tokens, size_t first, size_t end)
        : tokens_(tokens), end_(end), at_(first) {
        item_.first = first;
    }

    ScopeItem read() {
        if (tokens_.isOneOf(at_, {"public", "protected", "private"})) {
            item_.identity = tokens_[at_++];
        } else {
            readHead();
            readRest();
        }
        item_.last = std::min(at_, end_ - 1);
        return item_;
    }

private:
    using Kind = ScopeItem::Kind;

    bool isFunction() const { return item_.kind == Kind::Function; }

    // Stops at the body, the first value or the semicolon.
    void readHead() {
        while (at_ < end_ && !tokens_.isOneOf(at_, {";", "="}) &&
               (tokens_[at_] != "{" || opensMemberValue())) {
            const size_t next = readPart();
            item_.head.push_back(at_);
            if (!isDecoration()) {
                for (size_t at = at_; at < next; ++at) (item_.identity += tokens_[at]) += ' ';
            }
            at_ = next;
        }
        if (name_) item_.names.push_back(*name_);
    }

    // As in a constructor's `: x{1}`.
    bool opensMemberValue() const {
        return isFunction() && isPastColon_ && (tokens_.isName(at_ - 1) || tokens_[at_ - 1] == ">");
    }

    bool isAttribute() const {
        return startsAttribute(tokens_, at_) || tokens_[at_] == "__cluster_dims__";
    }

    // A class's attributes count, because they set its alignment.
    bool isDecoration() const {
        if (isAttribute()) return tokens_[at_] != "decltype" && !hasClassKey_;
        return tokens_.isOneOf(at_, {"__host__", "__device__", "__noinline__", "inline", "static"});
    }

    // Returns where the next part starts.
    size_t readPart() {
        const std::string_view token = tokens_[at_];
        if (isAttribute() || token == "static_assert") return tokens_.skip(at_ + 1);
        if (token == "<") return pastAngles();
        isPastColon_ = isPastColon_ || token == ":";
        if (isFunction() || isPastColon_) return tokens_.skip(at_);

        if (token == "operator") {
            name_ = at_;
            size_t open = at_ + 2;  // the operator itself may be a bracket
            while (open < end_ && !tokens_.isOneOf(open, {"(", ";"})) ++open;
            return open;
        }
        if (token == "(" && tokens_.isOneOf(at_ + 1, {"*", "&"})) {
            name_ = tokens_.partner(at_) - 1;  // a pointer to a function or to an array
            return tokens_.skip(tokens_.skip(at_));
        }
        if (token == "(" && tokens_[at_ - 1] != "requires") {
            item_.kind = Kind::Function;
        } else if (token == "," && name_) {
            item_.names.push_back(*name_);
        } else if (tokens_.isOneOf(at_, {"struct", "class", "union"})) {
            hasClassKey_ = true;
        } else if (tokens_.isName(at_) && !tokens_.isOneOf(at_, {"final", "enum", "namespace"})) {
            name_ = at_;
        }
        return tokens_.skip(at_);
    }

    size_t pastAngles() const {
        int depth = 0;
        for (size_t at = at_; at < end_ && tokens_[at] != ";"; at = tokens_.skip(at)) {
            if (tokens_[at] == "<" && tokens_.isOneOf(at + 1, {"<", "="})) {
                ++at;
            } else if (tokens_[at] == "<") {
                ++depth;
            } else if (tokens_[at] == ">" && --depth == 0) {
                return at + 1;
            }
        }
        return at_ + 1;
    }

    // Stops at the item's last token.
    void readRest() {
        const bool isNamespace = item_.has(tokens_, {"namespace"});
        if (tokens_[at_] != "{") {
            if (isNamespace && item_.has(tokens_, {"using"})) item_.names.clear();
        } else if (isNamespace || tokens_[at_ - 1].back() == '"' || isFunction()) {
            if (!isFunction()) item_.kind = Kind::Namespace;  // or extern "C"
            item_.body = at_;
            at_ = tokens_.partner(at_);
            while (tokens_[at_ + 1] == "catch") at_ = tokens_.partner(tokens_.skip(at_ + 2));
            return;
        } else if (item_.has(tokens_, {"enum"})) {
            for (size_t at = at_ + 1; at < end_ && tokens_[at] != "}"; at = tokens_.skip(at)) {
                if (tokens_.isOneOf(at - 1, {"{", ","})) item_.names.push_back(at);
            }
        } else if (hasClassKey_) {
            item_.kind = Kind::Class;
            item_.body = at_;
        }
        for (; at_ < end_ && tokens_[at_] != ";"; at_ = tokens_.skip(at_)) {
            if (item_.body && at_ > *item_.body) (item_.identity += tokens_[at_]) += ' ';
            // The b of `int a = 1, b = 2;`
            if (tokens_[at_ - 1] == "," && tokens_.isName(at_) &&
                tokens_.isOneOf(at_ + 1, {"=", "[", "{", ";"}))
                item_.names.push_back(at_);
        }
    }

    const Tokens& tokens_;
    size_t end_;
    size_t at_;
    ScopeItem item_;
    std::optional<size_t> name_;
    bool hasClassKey_ = false;
    bool isPastColon_ = false;
};

}  // namespace

bool ScopeItem::has(const Tokens& tokens, std::initializer_list<std::string_view> words) const {
    return std::any_of(head.begin(), head.end(),
                       [&](size_t at) { return tokens.isOneOf(at, words); });
}

std::vector<ScopeItem> itemsBetween(const Tokens& tokens, size_t first, size_t end) {
    std::vector<ScopeItem> items;
    for (size_t at = first; at < end; at = items.back().last + 1)
        items.push_back(ItemReader(tokens, at, end).read());
    return items;
}

}  // namespace primer::emulator
