#include "rewriter/side_merge.hpp"

#include <map>

#include "rewriter/item_pairs.hpp"
#include "rewriter/side_bodies.hpp"

namespace primer::emulator {
namespace {

class SideMerger {
public:
    SideMerger(std::string_view forHost, std::string_view forDevice, const FileNames& ownFiles)
        : host_(forHost, ownFiles), device_(forDevice, ownFiles) {
        mergeScope(host_.ownItemsIn(nullptr), device_.ownItemsIn(nullptr), host_.size(), {});
    }

    // The device's text with other names for whatever both sides declare in their own way.
    // Nothing if there is no such name, and only then is the result right.
    std::optional<std::string> withoutClashes() {
        bool renamedAny = false;
        for (const auto& [fullName, name] : names_) {
            const bool hasTwoVersions = name.hasHostOnlyItem && name.hasDeviceOnlyItem;
            const bool hasExtraOverload =
                name.hasCommonItem && (name.hasHostOnlyItem || name.hasDeviceOnlyItem);
            const bool clashes = hasTwoVersions || (hasExtraOverload && !name.isFixed);
            if (!name.onDevice || !clashes) continue;
            if (name.isClass || name.isFixed)
                device_.refuse(*name.onDevice, "a declaration of '" + fullName + "'");
            device_.renameForDevice(*name.onDevice);
            renamedAny = true;
        }
        return renamedAny ? std::optional(device_.render()) : std::nullopt;
    }

    MergedSides result() const { return {bodies_.render(), bodies_.keptBoth()}; }

private:
    using Kind = ScopeItem::Kind;
    enum class User { Host, Device, Both };

    struct Scope {
        std::string prefix;     // such as "shapes::Circle::"
        std::string className;  // of the innermost scope
        bool isClass = false;
    };

    struct Name {
        std::optional<size_t> onDevice;  // one of its declarations
        bool hasHostOnlyItem = false;
        bool hasDeviceOnlyItem = false;
        bool hasCommonItem = false;
        bool isClass = false;
        bool isFixed = false;  // an operator or a constructor, which can have no other name
    };

    void mergeScope(const std::vector<ScopeItem>& ofHost, const std::vector<ScopeItem>& ofDevice,
                    size_t end, const Scope& scope) {
        size_t nextOfHost = 0;
        for (const ItemPair pair : pairItems(ofHost, ofDevice)) {
            if (pair.host == nullptr) {
                const size_t place = nextOfHost < ofHost.size() ? ofHost[nextOfHost].first : end;
                addDeviceOnly(*pair.device, place, scope);
                continue;
            }
            ++nextOfHost;
            if (pair.device == nullptr) {
                keepHostOnly(*pair.host, scope);
            } else {
                mergePair(*pair.host, *pair.device, scope);
            }
        }
    }

    void mergePair(const ScopeItem& onHost, const ScopeItem& onDevice, const Scope& scope) {
        if (onHost.body && onHost.kind != Kind::Function) {
            if (onHost.kind == Kind::Class) note(device_, onDevice, scope, &Name::hasCommonItem);
            mergeScope(host_.ownItemsIn(&onHost), device_.ownItemsIn(&onDevice),
                       host_.partner(*onHost.body), inside(host_, onHost, scope));
            return;
        }
        const User hostSays = userOf(host_, onHost, scope);
        const User user = hostSays == userOf(device_, onDevice, scope) ? hostSays : User::Both;
        const bool isSame = host_.spelling(onHost.first, onHost.last) ==
                            device_.spelling(onDevice.first, onDevice.last);
        // The compiler may work out a constexpr function's value, and cannot ask for the side then.
        const bool choosesWhenItRuns =
            onHost.kind == Kind::Function && !onHost.has(host_, {"constexpr"});
        if (!isSame && user == User::Both && !choosesWhenItRuns) {
            addDeviceOnly(onDevice, onHost.first, scope);
            keepHostOnly(onHost, scope);
            return;
        }
        if (user == User::Both) note(device_, onDevice, scope, &Name::hasCommonItem);
        if (isSame) return;
        if (user == User::Device) bodies_.takeDeviceText(onHost, onDevice);
        if (user == User::Both) bodies_.keepBoth(onHost, onDevice);
        if (user == User::Host) bodies_.mergeLambdas(onHost, onDevice);
    }

    void keepHostOnly(const ScopeItem& item, const Scope& scope) {
        if (item.kind == Kind::Namespace) {
            mergeScope(host_.ownItemsIn(&item), {}, item.last, inside(host_, item, scope));
            return;
        }
        refuseDataMember(host_, item, scope);
        const std::string name = "'" + scope.prefix + host_.nameOf(item) + "'";
        if (userOf(host_, item, scope) != User::Device) {
            note(host_, item, scope, &Name::hasHostOnlyItem);
        } else if (item.has(host_, {"__global__"})) {
            host_.refuse(item.first, "a signature of the kernel " + name);
        } else if (item.kind == Kind::Function || item.has(host_, {"__shared__"})) {
            host_.eraseWithPragmas(item.first, item.last);
        } else {
            host_.refuse(item.first, "a declaration of the device variable " + name);
        }
    }

    void addDeviceOnly(const ScopeItem& item, size_t place, const Scope& scope) {
        if (item.kind == Kind::Namespace && item.body) {
            bodies_.insert(place, item.first, *item.body);
            mergeScope({}, device_.ownItemsIn(&item), place, inside(device_, item, scope));
            bodies_.insert(place, item.last, item.last);
            return;
        }
        refuseDataMember(device_, item, scope);
        if (userOf(device_, item, scope) == User::Host) return;
        note(device_, item, scope, &Name::hasDeviceOnlyItem);
        bodies_.insert(place, item.first, item.last);
    }

    static bool isVariable(const SideText& text, const ScopeItem& item) {
        return item.kind == Kind::Other && !item.names.empty() &&
               !item.has(text, {"typedef", "using", "enum", "friend", "namespace", "concept"}) &&
               !text.isOneOf(item.names.front() - 1, {"struct", "class", "union"});
    }

    static void refuseDataMember(const SideText& text, const ScopeItem& item, const Scope& scope) {
        if (scope.isClass && isVariable(text, item) && !item.has(text, {"static"}))
            text.refuse(item.first, "a data member '" + scope.prefix + text.nameOf(item) + "'");
    }

    User userOf(const SideText& text, const ScopeItem& item, const Scope& scope) {
        const bool isForDevice = item.has(
            text, {"__device__", "__global__", "__constant__", "__shared__", "__managed__"});
        if (item.kind != Kind::Function) {
            if (isForDevice) return User::Device;
            const bool isHostVariable =
                isVariable(text, item) && !scope.isClass && !item.has(text, {"const", "constexpr"});
            return isHostVariable ? User::Host : User::Both;
        }
        if (isForDevice) {
            deviceFunctions_.insert(text.nameOf(item));
            return item.has(text, {"__host__"}) ? User::Both : User::Device;
        }
        // `const int n(4);` looks like a function too.
        if (!item.body && !scope.isClass && item.has(text, {"const"})) return User::Both;
        // A definition need not repeat the attributes of its declaration.
        const bool isDeclaredAhead = deviceFunctions_.count(text.nameOf(item)) > 0 &&
                                     !scope.isClass && !item.has(text, {"__host__"});
        return isDeclaredAhead || item.has(text, {"constexpr", "typedef"}) ? User::Both
                                                                           : User::Host;
    }

    void note(const SideText& text, const ScopeItem& item, const Scope& scope, bool Name::* fact) {
        for (const size_t at : item.names) {
            Name& name = names_[scope.prefix + text.text(at, text[at] == "operator" ? at + 1 : at)];
            name.*fact = true;
            if (&text == &device_) name.onDevice = at;
            name.isClass = name.isClass || item.kind == Kind::Class;
            name.isFixed = name.isFixed || text[at] == "operator" || text[at] == scope.className ||
                           (text[at - 1] == "::" && text[at - 2] == text[at]);
        }
    }

    static Scope inside(const SideText& text, const ScopeItem& item, const Scope& outer) {
        const std::string name = text[item.first] == "extern" ? "" : text.nameOf(item);
        const bool isClass = item.kind == Kind::Class;
        return {outer.prefix + (name.empty() ? "" : name + "::"), isClass ? name : "", isClass};
    }

    SideText host_;
    SideText device_;
    SideBodies bodies_{host_, device_};
    std::map<std::string, Name> names_;  // with their scopes
    std::set<std::string> deviceFunctions_;
};

}  // namespace

// A new name makes whatever uses it differ too, so this may take several rounds.
MergedSides mergeSides(std::string_view forHost, std::string forDevice, const FileNames& ownFiles) {
    while (true) {
        SideMerger merger(forHost, forDevice, ownFiles);
        std::optional<std::string> renamed = merger.withoutClashes();
        if (!renamed) return merger.result();
        forDevice = std::move(*renamed);
    }
}

}  // namespace primer::emulator
