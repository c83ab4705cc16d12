#include "lab/running/work_folder.hpp"

#include "app/files.hpp"

namespace primer::lab {
namespace {

// Jobs may run as another user, whatever the umask is.
void letOthersIn(const fs::path& folder) {
    fs::permissions(folder, fs::perms::others_read | fs::perms::others_exec, fs::perm_options::add);
}

}  // namespace

WorkFolder::Files::~Files() {
    std::error_code ignored;
    for (const std::string& name : names_) fs::remove(folder_.path() / name, ignored);
}

std::string WorkFolder::Files::add() {
    names_.push_back(".file" + std::to_string(folder_.filesAdded_++));
    folder_.write(names_.back(), "");
    return names_.back();
}

WorkFolder::WorkFolder() : path_(fs::canonical(scratch_.path()) / "work") {
    fs::create_directories(path_ / kBuild);
    letOthersIn(path_);
}

void WorkFolder::write(const std::string& name, const std::string& content) const {
    fs::path folder = path_;
    for (const fs::path& part : fs::path(name).parent_path()) {
        folder /= part;
        if (fs::create_directory(folder)) letOthersIn(folder);
    }
    app::writeFile(path_ / name, content);
    fs::permissions(path_ / name, fs::perms::others_read, fs::perm_options::add);
}

std::string WorkFolder::read(const std::string& name, uint64_t mostBytes) const {
    std::error_code ignored;
    const fs::path file = path_ / name;
    if (!fs::is_regular_file(fs::symlink_status(file, ignored)) || fs::file_size(file) > mostBytes)
        return "";
    // A job may have locked its file. Any other failure to read it is the machine's.
    fs::permissions(file, fs::perms::owner_read, fs::perm_options::add, ignored);
    return app::readFile(file, mostBytes);
}

}  // namespace primer::lab
