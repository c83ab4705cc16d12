#include "lab/running/work_folder.hpp"

#include "app/files.hpp"

namespace primer::lab {

WorkFolder::WorkFolder() : path_(fs::canonical(scratch_.path()) / "work") {
    fs::create_directories(path_ / kBuild);
    // Jobs may run as another user, whatever the umask is.
    fs::permissions(path_, fs::perms::others_read | fs::perms::others_exec, fs::perm_options::add);
}

void WorkFolder::write(const std::string& name, const std::string& content) const {
    app::writeFile(path_ / name, content);
    fs::permissions(path_ / name, fs::perms::others_read, fs::perm_options::add);
}

std::string WorkFolder::read(const std::string& name) const {
    std::error_code ignored;
    const bool isPlain = fs::is_regular_file(fs::symlink_status(path_ / name, ignored));
    return isPlain ? app::readFileIfPresent(path_ / name) : "";
}

}  // namespace primer::lab
