#include "alea/core/games/dungeon/draw_floor.h"

#include <algorithm>
#include <map>

#include "alea/core/games/dungeon/palette.h"

namespace alea::dungeon {
namespace {

// A room's name between its brackets, and that with the door to its east.
constexpr int kRoomWidth = 8;
constexpr int kPitch = kRoomWidth + 2;

struct Piece {
  std::string text;
  // Without escape codes.
  int width;
};

std::string Label(const Run& run, int room) {
  const std::string_view brackets = room == run.room                     ? "><"
                                    : (run.cleared & RoomBit(room)) != 0 ? "[]"
                                                                         : "()";
  return fmt::format("{}{:^6}{}", brackets[0], Name(run.floor.places()[room].type), brackets[1]);
}

}  // namespace

std::string DrawFloor(const Rules& rules, const Run& run, bool colour) {
  const Palette palette(colour);
  // By line, then by column. The first room starts at 0, 0.
  std::map<int, std::map<int, Piece>> lines;
  int left = 0;
  for (int room = 0; room < std::ssize(run.floor.places()); ++room) {
    if (!run.floor.Shows(room, run.cleared)) continue;
    const Floor::Place& place = run.floor.places()[room];
    const int line = -2 * place.position.dy;
    const int column = kPitch * place.position.dx;
    left = std::min(left, column);
    const Ink ink = room == run.room ? Ink::kOrange : Ink::kWhiteTeam;
    lines[line][column] = {palette.OnGround(place.type, palette.In(ink, Label(run, room))),
                           kRoomWidth};
    if (room == 0) continue;
    const Offset door = kOrthogonal[place.entry];
    if (door.dx == 0) {
      lines[line - door.dy][column + kRoomWidth / 2 - 1] = {"||", 2};
    } else {
      lines[line][column + (door.dx > 0 ? kRoomWidth : -2)] = {"==", 2};
    }
  }
  std::string picture = fmt::format("floor {} of {}: >here< [cleared] (unvisited)\n",
                                    run.floor.number(), rules.floors);
  for (const auto& [line, pieces] : lines) {
    int end = left;
    for (const auto& [column, piece] : pieces) {
      picture += std::string(column - end, ' ') + piece.text;
      end = column + piece.width;
    }
    picture += '\n';
  }
  return picture;
}

}  // namespace alea::dungeon
