#include "tensor_matmul.hpp"

#include "primer/ptx/availability.cuh"

namespace tensor_matmul {

std::vector<Variant> variants() {
    using Needs = primer::ptx::InstructionSet;
    return {{"wmma", launchWmma, Needs::Volta},
            {"tiled", launchTiled, Needs::Volta},
            {"swizzled", launchSwizzled, Needs::Turing},
            {"staged", launchStaged, Needs::Ampere},
            {"pipelined", launchPipelined, Needs::Ampere},
            {"wgmma", PRIMER_IF_BUILT(launchWgmma), Needs::Hopper},
            {"specialised", PRIMER_IF_BUILT(launchSpecialised), Needs::Hopper},
            {"persistent", PRIMER_IF_BUILT(launchPersistent), Needs::Hopper},
            {"clustered", PRIMER_IF_BUILT(launchClustered), Needs::Hopper},
            {"fitted", PRIMER_IF_BUILT(launchFitted), Needs::Hopper}};
}

std::string whySkipped(const Variant& variant) {
    return primer::ptx::whyUnavailable(variant.needs);
}

}  // namespace tensor_matmul
