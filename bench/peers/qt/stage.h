// A workload as Qt Quick 3D objects, under the root of Stage.qml.
#pragma once

#include <vector>

#include <QtCore/QMetaProperty>
#include <QtCore/QVariantMap>

#include "workloads.h"

namespace peers {

class InstanceTable;

class Stage {
public:
    /// The required properties of Stage.qml.
    static QVariantMap properties(const Workload& workload, bool underlay);

    Stage(const Workload& workload, QObject& root) : workload_(workload), root_(root) {}

    /// False if a file does not load.
    bool populate();
    void move(int frame);

private:
    QObject* call(const char* function, const QVariantList& arguments);
    QObject* add_material(const Material& material);
    QObject* add_model(QObject* geometry, QObject* material, Float3 position, bool casts_shadow);
    void add_objects();
    bool add_file();
    bool add_bloom();

    const Workload& workload_;
    QObject& root_;
    std::vector<QObject*> models_;
    std::vector<InstanceTable*> tables_;
    QMetaProperty position_;
};

}  // namespace peers
