// Framing on the socket between the runtime and candor-lower: a count, then a size and the bytes of each part.
#include "format/protocol.hpp"

#include <cerrno>
#include <sys/socket.h>
#include <unistd.h>

namespace candor {
namespace {

bool send_all(int socket, const void* data, size_t size) {
  for (const auto* next = static_cast<const char*>(data); size > 0;) {
    const ssize_t sent = send(socket, next, size, MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent <= 0) return false;
    next += sent;
    size -= sent;
  }
  return true;
}

bool receive_all(int socket, void* data, size_t size) {
  for (auto* next = static_cast<char*>(data); size > 0;) {
    const ssize_t received = read(socket, next, size);
    if (received < 0 && errno == EINTR) continue;
    if (received <= 0) return false;
    next += received;
    size -= received;
  }
  return true;
}

} // namespace

std::string frame_message(std::span<const std::string_view> parts) {
  std::string bytes;
  const auto add_number = [&](uint32_t number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof number); };
  add_number(parts.size());
  for (const std::string_view part : parts) {
    add_number(part.size());
    bytes += part;
  }
  return bytes;
}

bool send_message(int socket, std::span<const std::string_view> parts) {
  const std::string bytes = frame_message(parts);
  return send_all(socket, bytes.data(), bytes.size());
}

std::optional<std::vector<std::string>> receive_message(int socket) {
  uint32_t count = 0;
  if (!receive_all(socket, &count, sizeof count)) return std::nullopt;
  std::vector<std::string> parts;
  while (parts.size() < count) {
    uint32_t size = 0;
    if (!receive_all(socket, &size, sizeof size)) return std::nullopt;
    if (!receive_all(socket, parts.emplace_back(size, '\0').data(), size)) return std::nullopt;
  }
  return parts;
}

} // namespace candor
