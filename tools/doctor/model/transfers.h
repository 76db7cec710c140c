#pragma once

#include "model/mesa_driver.h"

namespace kachel::doctor {

/// The ways in which Mesa's state tracker moves data for the program, in terms of what a driver offers.
class Transfers {
public:
    Transfers(MesaDriver& driver, Resources& resources) : driver_(driver), resources_(resources) {}

    void blit(const Blit& blit);
    void carry_out(const Transfer& transfer);
    void access(const BufferAccess& access);
    void resolve_window(const Image& samples);

private:
    void allocate(const Storage& storage, const Image& image);
    /// Moves a texture that had memory for one level only to memory for all.
    void make_room_for_levels(const View& base);
    void upload(const Transfer& transfer);
    void read_back(const Transfer& transfer);
    void copy(const Transfer& transfer);
    void make_mipmaps(const Transfer& transfer);

    MesaDriver& driver_;
    Resources& resources_;
};

}  // namespace kachel::doctor
