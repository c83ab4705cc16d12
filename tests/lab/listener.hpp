// A port of the test's own, on this machine, and an answer that is right only if it can reach it.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "desk.hpp"

namespace primer::test {

class Listener {
public:
    Listener() {
        auto* address = reinterpret_cast<sockaddr*>(&address_);
        socklen_t length = sizeof(address_);
        if (bind(socket_, address, length) != 0 || listen(socket_, 8) != 0 ||
            getsockname(socket_, address, &length) != 0)
            throw std::runtime_error("cannot listen on loopback");
    }
    ~Listener() { close(socket_); }
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    std::string answerThatConnects() const {
        return saxpyThatFirst(
            "if (connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof(to))) return;",
            "#include <netinet/in.h>\nsockaddr_in to{AF_INET, " +
                std::to_string(address_.sin_port) + ", {htonl(INADDR_LOOPBACK)}};");
    }

private:
    int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    sockaddr_in address_{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
};

}  // namespace primer::test
