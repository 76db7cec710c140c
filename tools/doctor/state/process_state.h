#pragma once

#include <unordered_map>
#include <utility>

#include "state/events.h"

/// What the tracker keeps beyond what observers see.
namespace kachel::doctor {

template <class T, class Key = GLuint>
using Names = std::unordered_map<Key, std::shared_ptr<T>>;

struct ShareGroup {
    Id id = 0;
    Names<Storage> textures, renderbuffers;
    Names<Buffer> buffers;
    Names<Sampler> samplers;
    Names<Shader> shaders;
    Names<Program> programs;
};

struct Surface {
    uint64_t display = 0;
    std::shared_ptr<Storage> color, depth_stencil;
    bool has_age = false;  ///< The program asks for it.
};

/// What `Bindings` point into.
struct BindingLists {
    std::vector<Sampled> textures;
    std::vector<const Buffer*> buffers, storage_buffers;
    std::vector<const Context::ImageUnit*> images;
};

struct ContextState : Context {
    uint64_t display = 0;
    bool is_es = false;
    bool has_had_surface = false;
    std::shared_ptr<ShareGroup> shared;
    Names<Framebuffer> framebuffers;
    Names<VertexArray> vertex_arrays;  ///< With the default one, as 0.
    Names<Query> queries;
    Names<Query, GLenum> active_queries;
    Names<Buffer, GLenum> other_buffers;
    std::unordered_map<GLenum, bool> other_switches;
    uint64_t draw_surface = 0, read_surface = 0;
    std::shared_ptr<Framebuffer> default_draw_framebuffer, default_read_framebuffer;
    TargetRef announced_target;
    BindingLists binding_lists;
    /// The x and y of each vertex of the coming draw, for each attribute that is in client memory.
    std::unordered_map<int, std::vector<float>> client_vertices;
};

class ProcessState {
public:
    explicit ProcessState(std::vector<Observer*> observers) : observers_(std::move(observers)) {}
    ProcessState(const ProcessState&) = delete;
    ProcessState& operator=(const ProcessState&) = delete;
    ~ProcessState() { observers_.clear(); }

    template <class... Parameters, class... Arguments>
    void tell(void (Observer::*handler)(Parameters...), const Arguments&... arguments) const {
        for (Observer* observer : observers_) (observer->*handler)(arguments...);
    }

    template <class T>
    std::shared_ptr<T> make(Object::Kind kind, GLuint name, const Origin& origin, Id creator) {
        std::shared_ptr<T> object(new T, [this](T* gone) {
            tell(&Observer::on_destroy, *gone);
            delete gone;
        });
        introduce(*object, kind, name, origin, creator);
        return object;
    }
    std::shared_ptr<ContextState> make_context(const ContextState* shared_with, const Origin& origin);

    /// As it is now.
    const TargetRef& target(const Framebuffer& framebuffer) const;
    /// For when a storage's size, format or label has changed.
    void outdate_targets() { ++storage_epoch_; }
    void begin_frame();

    /// Programs linked and images allocated in this frame.
    int creations = 0;
    /// In a replay, the names that the present `glGen*` call gave in the recording.
    std::vector<GLuint> recorded_names;

private:
    void introduce(Object& object, Object::Kind kind, GLuint name, const Origin& origin, Id creator);

    std::vector<Observer*> observers_;  ///< First, since objects tell them of their end.
    Id last_id_ = 0;
    uint64_t storage_epoch_ = 1;
    std::unordered_map<uint64_t, uint32_t> made_at_site_;

public:
    Names<ContextState, uint64_t> contexts;
    Names<ContextState, uint32_t> current;  ///< By thread.
    std::unordered_map<uint64_t, Surface> surfaces;
    Names<Sync, uint64_t> syncs;
};

}  // namespace kachel::doctor
