#include "model/images.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <mutex>

#include "model/call_chains.hpp"
#include "model/observer.hpp"

namespace primer::emulator {
namespace {

// Each holds a file open, and a process may have few of those.
constexpr size_t kMostRetiredFiles = 64;
constexpr uintptr_t kRetiredAddresses = uintptr_t{1} << 63;

struct Images {
    std::recursive_mutex mutex;
    std::deque<Image> all;
    std::vector<Image*> retired;

    Images() {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        add(reinterpret_cast<const void*>(getauxval(AT_PHDR)));
        add(__func__);  // the emulator's own, if that is a shared library
    }

    Image* find(const void* address) {
        const auto found = std::find_if(
            all.begin(), all.end(), [&](const Image& image) { return image.whole.holds(address); });
        return found == all.end() ? nullptr : &*found;
    }

    // A new library may have the addresses of one that was unloaded. So that one moves to some that
    // no real address has, with the chains of calls through it, and reports still name its lines.
    void retire(Image& image) {
        retired.push_back(&image);
        if (retired.size() > kMostRetiredFiles)
            close(std::exchange(retired[retired.size() - kMostRetiredFiles - 1]->file, -1));
        const uintptr_t distance = kRetiredAddresses + (retired.size() << 32) - image.whole.start;
        callChains().move(image.whole, distance);
        image.bias += distance;
        image.whole.start += distance;
        for (AddressRange& range : image.readOnly) range.start += distance;
    }

    Image& add(const void* address) {
        for (Image& image : all) {
            if (!image.isLoaded && image.whole.start < kRetiredAddresses) retire(image);
        }
        if (Image* known = find(address)) return *known;
        std::vector<dl_phdr_info> files;
        const auto keep = [](dl_phdr_info* file, size_t /*bytes*/, void* list) {
            static_cast<std::vector<dl_phdr_info>*>(list)->push_back(*file);
            return 0;
        };
        dl_iterate_phdr(keep, &files);
        const auto file = std::find_if(files.begin(), files.end(), [&](const dl_phdr_info& each) {
            return imageOf(each).whole.holds(address);
        });
        Image& image = all.emplace_back(imageOf(*file));
        image.isProgram = file == files.begin();
        if (!image.isProgram) image.file = open(file->dlpi_name, O_RDONLY | O_CLOEXEC);
        return image;
    }

    static Image imageOf(const dl_phdr_info& file) {
        Image image;
        image.bias = file.dlpi_addr;
        for (int i = 0; i < file.dlpi_phnum; ++i) {
            const auto& segment = file.dlpi_phdr[i];
            const AddressRange range{file.dlpi_addr + segment.p_vaddr, segment.p_memsz};
            if (segment.p_type == PT_GNU_RELRO) image.readOnly.push_back(range);
            if (segment.p_type != PT_LOAD) continue;
            if ((segment.p_flags & PF_W) == 0) image.readOnly.push_back(range);
            if (image.whole.bytes == 0) image.whole.start = range.start;
            image.whole.bytes = range.start + range.bytes - image.whole.start;
        }
        return image;
    }
};

// The images, for as long as their lock is held.
struct LockedImages {
    Unwatched unwatched;
    Images& images = lasting<Images>();
    std::lock_guard<std::recursive_mutex> lock{images.mutex};
};

}  // namespace

bool Image::isWatched() const {
    const LockedImages locked;
    const auto watches = [](const Image& image) { return image.hasWatchedFile; };
    return hasWatchedFile ||
           std::none_of(locked.images.all.begin(), locked.images.all.end(), watches);
}

std::string Image::path() const {
    if (isProgram) return std::filesystem::read_symlink("/proc/self/exe");
    return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file);
}

Image& addImage(const void* address) {
    return LockedImages().images.add(address);
}

Image& programImage() {
    return LockedImages().images.all.front();
}

Image* imageAt(const void* address) {
    return LockedImages().images.find(address);
}

bool isInReadOnlyImage(const void* address) {
    const Image* image = imageAt(address);
    return image != nullptr &&
           std::any_of(image->readOnly.begin(), image->readOnly.end(),
                       [&](const AddressRange& range) { return range.holds(address); });
}

}  // namespace primer::emulator
