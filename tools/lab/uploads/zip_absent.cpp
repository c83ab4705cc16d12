// Takes the place of zip.cpp where libarchive is not installed.
#include <stdexcept>

#include "lab/uploads/zip.hpp"

namespace primer::lab {
namespace {

[[noreturn]] void refuseZip() {
    throw std::runtime_error(
        "zips need libarchive, which this build of lab lacks: sudo apt install libarchive-dev, "
        "and build again");
}

}  // namespace

void visitZip(const ZipSource& /*source*/, const ZipVisitor& /*visit*/) {
    refuseZip();
}

std::string zipOf(const FileSet& /*files*/) {
    refuseZip();
}

}  // namespace primer::lab
