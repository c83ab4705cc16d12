// Takes the place of zip.cpp where libarchive is not installed.
#include <stdexcept>

#include "lab/uploads/zip.hpp"

namespace primer::lab {

constexpr const char* kWhyNot =
    "zips need libarchive, which this build of lab lacks: sudo apt install libarchive-dev, and "
    "build again";

void visitZip(const ZipSource& /*source*/, const ZipVisitor& /*visit*/) {
    throw std::runtime_error(kWhyNot);
}

std::string zipOf(const FileSet& /*files*/) {
    throw std::runtime_error(kWhyNot);
}

}  // namespace primer::lab
