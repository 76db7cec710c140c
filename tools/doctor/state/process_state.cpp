#include "state/process_state.h"

namespace kachel::doctor {

void ProcessState::introduce(Object& object, Object::Kind kind, GLuint name, const Origin& origin, Id creator) {
    object.kind = kind;
    object.id = ++last_id_;
    object.identity = origin.frame == 0 ? object.id : key_of(origin.site, kind, made_at_site_[origin.site]++);
    object.name = name;
    object.created = origin;
    object.creator = creator;
    tell(&Observer::on_create, object);
}

std::shared_ptr<ContextState> ProcessState::make_context(const ContextState* shared_with, const Origin& origin) {
    std::shared_ptr<ContextState> gl(new ContextState, [this](ContextState* gone) {
        tell(&Observer::on_destroy_context, *gone);
        delete gone;
    });
    gl->id = ++last_id_;
    gl->shared = shared_with ? shared_with->shared : std::make_shared<ShareGroup>(ShareGroup{++last_id_});
    gl->share_group = gl->shared->id;
    gl->vertex_array = gl->vertex_arrays[0] = make<VertexArray>(Object::Kind::VertexArray, 0, origin, gl->id);
    gl->draw_framebuffer = gl->default_draw_framebuffer =
        make<Framebuffer>(Object::Kind::Framebuffer, 0, origin, gl->id);
    gl->read_framebuffer = gl->default_read_framebuffer =
        make<Framebuffer>(Object::Kind::Framebuffer, 0, origin, gl->id);
    gl->texture_units.resize(1);
    return gl;
}

const TargetRef& ProcessState::target(const Framebuffer& framebuffer) const {
    if (!framebuffer.target || framebuffer.target_epoch != storage_epoch_) {
        framebuffer.target = target_of(framebuffer);
        framebuffer.target_epoch = storage_epoch_;
    }
    return framebuffer.target;
}

void ProcessState::begin_frame() {
    creations = 0;
    made_at_site_.clear();
}

}  // namespace kachel::doctor
