#include "state/synchronization.h"

namespace kachel::doctor {
namespace {

using Kind = Synchronize::Kind;

Synchronize event_of(const Step& step, Kind kind, const Sync* sync = nullptr) {
    auto event = step.event<Synchronize>();
    event.kind = kind;
    event.sync = sync;
    return event;
}

uint32_t first_returned(const Record& call) {
    return call.payload_size < 4 ? 0 : call.payload<uint32_t>()[0];
}

bool counts_samples(GLenum target) {
    return target == GL_ANY_SAMPLES_PASSED || target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE;
}

void end_query(Step& step, Query* query) {
    if (!query) return;
    query->ended = step.origin;
    query->is_available = false;
}

void get_query_result(Step& step) {
    Query* query = find_in(step.gl.queries, step.call.u32(0));
    if (!query || query->is_available) return;
    const bool waits = step.call.u32(1) == GL_QUERY_RESULT;
    if (waits) {
        Synchronize event = event_of(step, Kind::QueryResult);
        event.query = query;
        step.process.tell(&Observer::on_synchronize, event);
    }
    query->is_available = waits || first_returned(step.call) != 0;
}

void track_queries(Handlers& handlers) {
    handlers[Call::glGenQueries] = [](Step& step) { step.generate(step.gl.queries, Object::Kind::Query); };
    handlers[Call::glDeleteQueries] = [](Step& step) { step.remove(step.gl.queries, [](const auto& /*query*/) {}); };
    handlers[Call::glBeginQuery] = [](Step& step) {
        step.gl.active_queries[step.call.u32(0)] = step.object(step.gl.queries, Object::Kind::Query, step.call.u32(1));
        step.gl.is_querying_samples |= counts_samples(step.call.u32(0));
        step.changes_state = true;
    };
    handlers[Call::glEndQuery] = [](Step& step) {
        end_query(step, find_in(step.gl.active_queries, step.call.u32(0)));
        step.gl.active_queries.erase(step.call.u32(0));
        step.gl.is_querying_samples &= !counts_samples(step.call.u32(0));
        step.changes_state = true;
    };
    handlers[Call::glQueryCounterEXT] = [](Step& step) { end_query(step, find_in(step.gl.queries, step.call.u32(0))); };
    handlers.on({Call::glGetQueryObjectuiv, Call::glGetQueryObjectivEXT, Call::glGetQueryObjecti64vEXT,
                 Call::glGetQueryObjectui64vEXT},
                get_query_result);
}

}  // namespace

void synchronize(const Step& step, Kind kind, GLbitfield bits) {
    Synchronize event = event_of(step, kind);
    event.bits = bits;
    step.process.tell(&Observer::on_synchronize, event);
}

void make_fence(Step& step) {
    if (step.call.result() == 0) return;
    const auto sync = step.process.make<Sync>(Object::Kind::Sync, 0, step.origin, step.gl.id);
    step.process.syncs[step.call.result()] = sync;
    step.process.tell(&Observer::on_synchronize, event_of(step, Kind::Fence, sync.get()));
}

void wait_on_server(const Step& step, uint64_t fence) {
    step.process.tell(&Observer::on_synchronize, event_of(step, Kind::ServerWait, find_in(step.process.syncs, fence)));
}

void look_at_fence(const Step& step, uint64_t fence, bool may_block, bool is_signalled, GLbitfield bits) {
    Sync* sync = find_in(step.process.syncs, fence);
    Synchronize event =
        event_of(step, may_block && !(sync && sync->is_signalled) ? Kind::ClientWait : Kind::Poll, sync);
    event.bits = bits;
    event.succeeded = is_signalled;
    step.process.tell(&Observer::on_synchronize, event);
    if (sync) sync->is_signalled |= is_signalled;
}

void track_synchronization(Handlers& handlers) {
    handlers[Call::glFlush] = [](Step& step) { synchronize(step, Kind::Flush); };
    handlers[Call::glFinish] = [](Step& step) { synchronize(step, Kind::Finish); };
    handlers.on({Call::glMemoryBarrier, Call::glMemoryBarrierByRegion},
                [](Step& step) { synchronize(step, Kind::Barrier, step.call.u32(0)); });
    handlers[Call::glFenceSync] = make_fence;
    handlers[Call::glDeleteSync] = [](Step& step) { step.process.syncs.erase(step.call.word(0)); };
    handlers[Call::glWaitSync] = [](Step& step) { wait_on_server(step, step.call.word(0)); };
    handlers[Call::glClientWaitSync] = [](Step& step) {
        const uint64_t status = step.call.result();
        look_at_fence(step, step.call.word(0), step.call.word(2) != 0,
                      status == GL_ALREADY_SIGNALED || status == GL_CONDITION_SATISFIED, step.call.u32(1));
    };
    handlers[Call::glGetSynciv] = [](Step& step) {
        if (step.call.u32(1) == GL_SYNC_STATUS)
            look_at_fence(step, step.call.word(0), false, first_returned(step.call) == GL_SIGNALED, 0);
    };
    track_queries(handlers);
}

}  // namespace kachel::doctor
