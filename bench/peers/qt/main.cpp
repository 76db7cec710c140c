// The workloads on Qt Quick 3D, through OpenGL ES. C also takes the QML file that `balsam` makes of a model.

#include <cstdio>
#include <cstdlib>

#include <QtCore/QTimer>
#include <QtGui/QGuiApplication>
#include <QtGui/QOpenGLContext>
#include <QtGui/QOpenGLFunctions>
#include <QtQuick/QQuickItem>
#include <QtQuick/QQuickView>

#include "meter.h"
#include "stage.h"

namespace {

using namespace peers;

QSurfaceFormat window_format(int samples) {
    QSurfaceFormat format;
    format.setRenderableType(QSurfaceFormat::OpenGLES);
    format.setVersion(3, 2);
    format.setDepthBufferSize(24);
    format.setStencilBufferSize(8);
    format.setSwapInterval(0);
    if (samples > 1) format.setSamples(samples);
    return format;
}

void finish(QQuickView& view) {
    QObject::disconnect(&view, &QQuickWindow::frameSwapped, &view, nullptr);
    if (const char* file = std::getenv("SHOT")) view.grabWindow().save(file);
    QGuiApplication::exit();
}

}  // namespace

int main(int argc, char** argv) {
    const std::optional<Workload> workload = parse_workload(argc, argv);
    if (!workload) return 2;
    // Effects need a texture to read.
    const bool underlay = setting("UNDERLAY", 0) != 0 && workload->variant != "bloom";

    QSurfaceFormat::setDefaultFormat(window_format(underlay ? workload->samples : 1));
    const QGuiApplication application(argc, argv);
    QQuickWindow::setGraphicsApi(QSGRendererInterface::OpenGL);
    QQuickView view;
    view.setResizeMode(QQuickView::SizeRootObjectToView);
    view.resize(workload->width, workload->height);
    view.setColor(QColor(0x20, 0x28, 0x30));  // behind an underlay
    view.setInitialProperties(Stage::properties(*workload, underlay));
    view.setSource(QUrl("qrc:/Stage.qml"));
    if (!view.rootObject()) return 1;
    Stage stage(*workload, *view.rootObject());
    if (!stage.populate()) {
        std::fprintf(stderr, "Qt %s cannot load %s\n", qVersion(), workload->variant.c_str());
        return 1;
    }

    const auto on_render_thread = [] {
        QOpenGLContext::currentContext()->functions()->glFinish();
        report_first_frame();
    };
    FrameMeter meter;
    int frame = 0;
    const auto on_main_thread = [&] {
        if (workload->scene == 'C' || meter.finished()) return finish(view);
        stage.move(++frame);
    };
    if (workload->scene == 'C') {
        QObject::connect(&view, &QQuickWindow::frameSwapped, &view, on_render_thread,
                         Qt::ConnectionType(Qt::DirectConnection | Qt::SingleShotConnection));
    }
    QObject::connect(&view, &QQuickWindow::frameSwapped, &view, on_main_thread, Qt::QueuedConnection);
    if (workload->motion == "idle") {
        // Qt draws a few frames as the window appears.
        QTimer::singleShot(5000, [&] {
            QTimer::singleShot(1000, [&, settled = frame] {
                report_idle(frame - settled);
                finish(view);
            });
        });
    }
    view.show();
    const int status = QGuiApplication::exec();
    // Qt 6.4 uses freed memory when it deletes a scene with an effect, so only the window and its thread are ended.
    view.destroy();
    std::exit(status);
}
