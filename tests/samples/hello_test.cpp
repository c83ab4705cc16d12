#include "hello/hello.hpp"

#include "support/gpu_test.hpp"

namespace primer::test {
namespace {

using HelloGpu = GpuTest;

TEST_F(HelloGpu, EveryThreadKnowsItsPlaceInThreeDimensions) {
    std::vector<hello::Place> places;
    const auto runs = hello::recordPlaces({2, 3, 2}, {5, 4, 3}, hello::kEveryThread, places);
    EXPECT_EQ(runs, std::vector<unsigned>(720, 1));
    ASSERT_EQ(places.size(), 720U);
    for (size_t i = 0; i < places.size(); ++i) {
        const hello::Place& place = places[i];
        ASSERT_EQ((std::vector<size_t>{place.global, place.block, place.thread, place.warp}),
                  (std::vector<size_t>{i, i / 60, i % 60, i % 60 / 32}));
    }
}

TEST_F(HelloGpu, AllThreadsRunWhenOnlyOnePrints) {
    EXPECT_EQ(hello::printPlaces(3, 33, 40), std::vector<unsigned>(99, 1));
}

TEST(Hello, NoticesAThreadThatRanNeverOrTwice) {
    EXPECT_FALSE(hello::checkEachRanOnce({1, 0}).passed);
    EXPECT_FALSE(hello::checkEachRanOnce({2, 1}).passed);
}

}  // namespace
}  // namespace primer::test
