#include <fmt/core.h>

#include "kachel/graph/plan.h"

namespace kachel {
namespace {

const char* ending_of(const Plan::Attachment& attachment) {
    switch (attachment.store) {
        case StoreOp::Store: return attachment.resolve ? "store and resolve" : "store";
        case StoreOp::Keep: return "keep";
        case StoreOp::Discard: break;
    }
    return attachment.resolve ? "resolve" : "discard";
}

}  // namespace

std::string explain(const Plan& plan, const Graph& graph) {
    std::string text;
    for (const Plan::HardwarePass& pass : plan.passes) {
        text += fmt::format("{} ({}x{}", pass.name, pass.size.width, pass.size.height);
        if (pass.samples > 1) text += fmt::format(", {} samples", pass.samples);
        if (const Rect area = pass.area; area != Rect::covering(pass.size)) {
            text += fmt::format(", only {}x{} at {},{}", area.width, area.height, area.x, area.y);
        }
        text += ")\n";
        for (const Plan::Step& step : pass.steps) {
            text += fmt::format("  '{}': {}{}\n", graph.passes()[step.pass].name, step.reason,
                                step.resets_color || step.resets_depth ? "; a draw resets what it replaces" : "");
        }
        for (const Plan::Attachment& attachment : pass.attachments) {
            text += fmt::format("  {}: {}, as {}; {}, as {}\n", graph.target(attachment.target).desc.name,
                                attachment.load == LoadOp::Load ? "load" : "clear", attachment.load_reason,
                                ending_of(attachment), attachment.store_reason);
        }
    }
    for (const size_t pass : plan.culled) {
        text += fmt::format("{} is culled, as nothing needs what it draws\n", graph.passes()[pass].name);
    }
    for (const TextureDesc& texture : plan.textures) {
        text += fmt::format("{}x{} {}{} {}: {}\n", texture.size.width, texture.size.height, name_of(texture.format),
                            texture.samples > 1 ? " multisampled" : "",
                            texture.usage == TextureUsage::Transient ? "on tile" : "in memory", texture.label);
    }
    return text;
}

}  // namespace kachel
