#include <algorithm>

#include "state/step.h"

namespace kachel::doctor {
namespace {

/// An indexed call names one draw buffer in its first argument; the others set all of them.
Span<Blending> blendings(Step& step, bool is_indexed, int index_word = 0) {
    const Span<Blending> all = step.gl.blending;
    return is_indexed ? all.subspan(step.call.u32(index_word) % kColorSlots, 1) : all;
}

void set_switch(Step& step, bool is_on, bool is_indexed = false) {
    ContextState& gl = step.gl;
    switch (const GLenum name = step.call.u32(0)) {
        case GL_BLEND:
            for (Blending& blending : blendings(step, is_indexed, 1)) step.set(blending.is_enabled, is_on);
            return;
        case GL_DEPTH_TEST: return step.set(gl.tests_depth, is_on);
        case GL_STENCIL_TEST: return step.set(gl.tests_stencil, is_on);
        case GL_SCISSOR_TEST: return step.set(gl.scissors, is_on);
        case GL_CULL_FACE: return step.set(gl.culls, is_on);
        case GL_RASTERIZER_DISCARD: return step.set(gl.discards_primitives, is_on);
        case GL_PRIMITIVE_RESTART_FIXED_INDEX: return step.set(gl.restarts_primitives, is_on);
        case GL_SHADER_PIXEL_LOCAL_STORAGE_EXT: return step.set(gl.has_pixel_local_storage, is_on);
        default:
            // The first call is taken to change it, whatever its default.
            step.set(gl.other_switches.try_emplace(name, !is_on).first->second, is_on);
            gl.uses_sample_coverage = false;
            for (const GLenum coverage : {GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK})
                gl.uses_sample_coverage |= gl.other_switches.count(coverage) > 0 && gl.other_switches[coverage];
    }
}

template <bool IsIndexed, bool IsSeparate>
void set_blend_factors(Step& step) {
    constexpr int kColor = IsIndexed ? 1 : 0;
    constexpr int kAlpha = IsSeparate ? kColor + 2 : kColor;
    for (Blending& blending : blendings(step, IsIndexed)) {
        step.set(blending.source_color, step.call.u32(kColor));
        step.set(blending.destination_color, step.call.u32(kColor + 1));
        step.set(blending.source_alpha, step.call.u32(kAlpha));
        step.set(blending.destination_alpha, step.call.u32(kAlpha + 1));
    }
}

template <bool IsIndexed, bool IsSeparate>
void set_blend_equations(Step& step) {
    constexpr int kColor = IsIndexed ? 1 : 0;
    for (Blending& blending : blendings(step, IsIndexed)) {
        step.set(blending.color_equation, step.call.u32(kColor));
        step.set(blending.alpha_equation, step.call.u32(IsSeparate ? kColor + 1 : kColor));
    }
}

template <bool IsIndexed>
void set_color_mask(Step& step) {
    int mask = 0;
    for (int channel = 0; channel < 4; ++channel) mask |= step.call.u32(channel + IsIndexed) ? 1 << channel : 0;
    for (Blending& blending : blendings(step, IsIndexed)) step.set(blending.write_mask, mask);
}

Span<StencilFace> faces(Step& step, bool is_separate) {
    const Span<StencilFace> both = step.gl.stencil;
    const GLenum face = step.call.u32(0);
    return !is_separate || face == GL_FRONT_AND_BACK ? both : both.subspan(face == GL_BACK ? 1 : 0, 1);
}

template <bool IsSeparate>
void set_stencil_test(Step& step) {
    for (StencilFace& face : faces(step, IsSeparate)) {
        step.set(face.compare, step.call.u32(IsSeparate));
        step.set(face.reference, step.call.i32(IsSeparate + 1));
        step.set(face.read_mask, step.call.u32(IsSeparate + 2));
    }
}

template <bool IsSeparate>
void set_stencil_operations(Step& step) {
    for (StencilFace& face : faces(step, IsSeparate)) {
        step.set(face.fail, step.call.u32(IsSeparate));
        step.set(face.depth_fail, step.call.u32(IsSeparate + 1));
        step.set(face.pass, step.call.u32(IsSeparate + 2));
    }
}

template <bool IsSeparate>
void set_stencil_mask(Step& step) {
    for (StencilFace& face : faces(step, IsSeparate)) step.set(face.write_mask, step.call.u32(IsSeparate));
}

}  // namespace

void track_fixed_state(Handlers& handlers) {
    handlers[Call::glEnable] = [](Step& step) { set_switch(step, true); };
    handlers[Call::glDisable] = [](Step& step) { set_switch(step, false); };
    handlers[Call::glEnablei] = [](Step& step) { set_switch(step, true, true); };
    handlers[Call::glDisablei] = [](Step& step) { set_switch(step, false, true); };
    handlers[Call::glBlendFunc] = set_blend_factors<false, false>;
    handlers[Call::glBlendFuncSeparate] = set_blend_factors<false, true>;
    handlers[Call::glBlendFunci] = set_blend_factors<true, false>;
    handlers[Call::glBlendFuncSeparatei] = set_blend_factors<true, true>;
    handlers[Call::glBlendEquation] = set_blend_equations<false, false>;
    handlers[Call::glBlendEquationSeparate] = set_blend_equations<false, true>;
    handlers[Call::glBlendEquationi] = set_blend_equations<true, false>;
    handlers[Call::glBlendEquationSeparatei] = set_blend_equations<true, true>;
    handlers[Call::glColorMask] = set_color_mask<false>;
    handlers[Call::glColorMaski] = set_color_mask<true>;
    handlers[Call::glStencilFunc] = set_stencil_test<false>;
    handlers[Call::glStencilFuncSeparate] = set_stencil_test<true>;
    handlers[Call::glStencilOp] = set_stencil_operations<false>;
    handlers[Call::glStencilOpSeparate] = set_stencil_operations<true>;
    handlers[Call::glStencilMask] = set_stencil_mask<false>;
    handlers[Call::glStencilMaskSeparate] = set_stencil_mask<true>;
    handlers[Call::glDepthFunc] = [](Step& step) { step.set(step.gl.depth_compare, step.call.u32(0)); };
    handlers[Call::glDepthMask] = [](Step& step) { step.set(step.gl.writes_depth, step.call.u32(0) != 0); };
    handlers[Call::glViewport] = [](Step& step) { step.set(step.gl.viewport, step.rect_at(0)); };
    handlers[Call::glScissor] = [](Step& step) { step.set(step.gl.scissor, step.rect_at(0)); };
    handlers[Call::glClearDepthf] = [](Step& step) {
        step.set(step.gl.clear_depth, std::clamp(step.call.f32(0), 0.F, 1.F));
    };
    handlers[Call::glClearStencil] = [](Step& step) { step.set(step.gl.clear_stencil, step.call.i32(0)); };
    handlers[Call::glClearColor] = [](Step& step) {
        for (int channel = 0; channel < 4; ++channel) step.set(step.gl.clear_color[channel], step.call.u32(channel));
    };
    handlers[Call::glBeginTransformFeedback] = [](Step& step) { step.set(step.gl.captures_primitives, true); };
    handlers[Call::glEndTransformFeedback] = [](Step& step) { step.set(step.gl.captures_primitives, false); };
    // Nothing needs their values, but draws on either side of one differ.
    handlers.on({Call::glBlendColor, Call::glCullFace, Call::glDepthRangef, Call::glFrontFace, Call::glLineWidth,
                 Call::glPolygonOffset, Call::glSampleCoverage, Call::glBindProgramPipeline, Call::glUseProgramStages},
                [](Step& step) { step.changes_state = true; });
}

}  // namespace kachel::doctor
