#pragma once

#include <algorithm>

#include "state/process_state.h"

namespace kachel::doctor {

/// Beyond any driver's limits, and small enough for sums and products. Only a context with no error checks passes more.
inline Size bounded(Size size) {
    return {std::clamp(size.width, 0, 1 << 16), std::clamp(size.height, 0, 1 << 16)};
}

/// Programs do set scissors of `INT_MAX`.
inline Rect bounded(Rect rect) {
    return rect.intersection({-(1 << 24), -(1 << 24), 1 << 25, 1 << 25});
}

/// One call of OpenGL ES that succeeded, being applied to the state.
struct Step {
    ProcessState& process;
    ContextState& gl;
    const Record& call;
    const Origin& origin;
    bool sets_state = false;
    bool changes_state = false;

    /// A call that only sets what is already so is redundant.
    template <class T, class Value>
    void set(T& state, const Value& value) {
        sets_state = true;
        if (state == T(value)) return;
        state = T(value);
        changes_state = true;
    }

    template <class E = Event>
    E event() const {
        E made;
        made.context = &gl;
        made.origin = origin;
        return made;
    }

    /// Null for 0. Binding a name makes its object, if it has none.
    template <class T>
    std::shared_ptr<T> object(Names<T>& names, Object::Kind kind, GLuint name) const {
        if (name == 0) return nullptr;
        std::shared_ptr<T>& found = names[name];
        if (!found) found = process.make<T>(kind, name, origin, gl.id);
        return found;
    }
    /// For `glGen*`.
    template <class T>
    void generate(Names<T>& names, Object::Kind kind) const {
        const Span<const GLuint> given = call.payload<GLuint>();
        for (size_t index = 0; index < given.size(); ++index) {
            T* made = object(names, kind, given[index]).get();
            if (made && process.recorded_names.size() == given.size()) made->name = process.recorded_names[index];
        }
    }
    /// For `glDelete*`. `unbind` gets each object first.
    template <class T, class Unbind>
    void remove(Names<T>& names, Unbind unbind) {
        for (const GLuint name : call.payload<GLuint>()) {
            const auto found = names.find(name);
            if (name == 0 || found == names.end()) continue;
            unbind(found->second);
            names.erase(found);
            changes_state = true;
        }
    }
    Rect rect_at(int word) const {
        return bounded(Rect{call.i32(word), call.i32(word + 1), call.i32(word + 2), call.i32(word + 3)});
    }
};

template <class T, class Key, class Name>
T* find_in(const Names<T, Key>& names, Name name) {
    const auto found = names.find(Key(name));
    return found == names.end() ? nullptr : found->second.get();
}

template <class T>
void unbind_from(std::shared_ptr<T>& binding, const std::shared_ptr<T>& object) {
    if (binding == object) binding.reset();
}

/// Grows a list of binding points to hold `index`, which no real driver has as large as the limit.
template <class T>
T& binding_point(std::vector<T>& points, uint32_t index) {
    index = std::min(index, uint32_t{1023});
    if (index >= points.size()) points.resize(index + 1);
    return points[index];
}

/// What each call does, by its core name.
class Handlers {
public:
    using Handler = void (*)(Step&);

    Handler& operator[](Call call) { return table_[size_t(call)]; }
    Handler operator[](Call call) const { return table_[size_t(call)]; }
    void on(std::initializer_list<Call> calls, Handler handler) {
        for (const Call call : calls) (*this)[call] = handler;
    }

private:
    std::array<Handler, kFunctionCount> table_{};
};

void track_buffers(Handlers& handlers);
void track_commands(Handlers& handlers);
void track_draws(Handlers& handlers);
void track_fixed_state(Handlers& handlers);
void track_framebuffers(Handlers& handlers);
void track_labels(Handlers& handlers);
void track_programs(Handlers& handlers);
void track_synchronization(Handlers& handlers);
void track_textures(Handlers& handlers);
void track_vertex_arrays(Handlers& handlers);

/// Takes EGL's calls, with or without a current context, and the notes about drivers and surfaces.
void track_egl(ProcessState& process, const Record& call, const Origin& origin);
void take_program_note(Step& step);
/// For a bind of a name that the context has no object for. Tells the observers if another context has.
template <class T>
std::shared_ptr<T> find_foreign(const Step& step, Names<T> ContextState::*names, GLuint name) {
    for (const auto& [handle, other] : step.process.contexts) {
        const auto found = ((*other).*names).find(name);
        if (other->shared != step.gl.shared || found == ((*other).*names).end()) continue;
        // Any context may bind a framebuffer by a name of its own choosing.
        if (core_of(found->second->created.call) == Call::glBindFramebuffer) continue;
        step.process.tell(&Observer::on_foreign_name, step.event(), *found->second);
        return found->second;
    }
    return nullptr;
}

}  // namespace kachel::doctor
