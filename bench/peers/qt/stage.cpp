#include "stage.h"

#include <QtCore/QFileInfo>
#include <QtCore/QUrl>
#include <QtGui/QColor>
#include <QtGui/QQuaternion>
#include <QtQuick3D/QQuick3DGeometry>
#include <QtQuick3D/QQuick3DInstancing>
#include <QtQuick3D/QQuick3DTextureData>

namespace peers {
namespace {

constexpr bool kNewQt = QT_VERSION >= QT_VERSION_CHECK(6, 5, 0);

QVector3D to_vector(Float3 v) {
    return {v.x, v.y, v.z};
}

QColor to_color(Float3 c) {
    return QColor::fromRgbF(c.x, c.y, c.z);
}

QQuaternion facing(const QVector3D& forward) {
    return QQuaternion::fromDirection(-forward, {0, 1, 0});
}

template <typename T>
void append(QByteArray& bytes, const T* values, size_t count = 1) {
    bytes.append(reinterpret_cast<const char*>(values), qsizetype(count * sizeof(T)));
}

QObject* make_geometry(const Mesh& mesh) {
    using Attribute = QQuick3DGeometry::Attribute;
    QByteArray vertices, indices;
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
        append(vertices, &mesh.positions[i]);
        append(vertices, &mesh.normals[i]);
        if (!mesh.uvs.empty()) append(vertices, &mesh.uvs[i]);
    }
    append(indices, mesh.indices.data(), mesh.indices.size());

    auto* geometry = new QQuick3DGeometry;
    geometry->setStride(int(vertices.size() / mesh.positions.size()));
    geometry->setVertexData(vertices);
    geometry->setIndexData(indices);
    geometry->addAttribute(Attribute::PositionSemantic, 0, Attribute::F32Type);
    geometry->addAttribute(Attribute::NormalSemantic, sizeof(Float3), Attribute::F32Type);
    if (!mesh.uvs.empty()) geometry->addAttribute(Attribute::TexCoordSemantic, 2 * sizeof(Float3), Attribute::F32Type);
    geometry->addAttribute(Attribute::IndexSemantic, 0, Attribute::U16Type);
    geometry->setBounds(-to_vector(mesh.half_extent), to_vector(mesh.half_extent));
    return geometry;
}

QObject* make_texels(const Material& material) {
    if (material.texture.empty()) return nullptr;
    QByteArray bytes;
    append(bytes, material.texture.data(), material.texture.size());
    auto* texels = new QQuick3DTextureData;
    texels->setSize({kTextureSize, kTextureSize});
    texels->setFormat(QQuick3DTextureData::RGBA8);
    texels->setTextureData(bytes);
    return texels;
}

}  // namespace

/// Instancing by hand: the objects of one mesh, with each material reduced to a colour.
class InstanceTable : public QQuick3DInstancing {
public:
    InstanceTable(const Workload& workload, int mesh) : workload_(workload) {
        for (size_t i = 0; i < workload.objects.size(); ++i) {
            const Object& object = workload.objects[i];
            if (object.mesh == mesh) members_.emplace_back(i, to_color(workload.materials[object.material].color));
        }
    }

    void move(int frame) {
        frame_ = frame;
        markDirty();
    }

private:
    QByteArray getInstanceBuffer(int* count) override {
        QByteArray bytes;
        bytes.reserve(qsizetype(members_.size() * sizeof(InstanceTableEntry)));
        for (const auto& [object, color] : members_) {
            const QVector3D position = to_vector(workload_.position(object, frame_));
            const InstanceTableEntry entry = calculateTableEntryFromQuaternion(position, {1, 1, 1}, {}, color);
            append(bytes, &entry);
        }
        if (count) *count = int(members_.size());
        return bytes;
    }

    const Workload& workload_;
    std::vector<std::pair<int, QColor>> members_;
    int frame_ = 0;
};

QVariantMap Stage::properties(const Workload& workload, bool underlay) {
    return {{"underlay", underlay},
            {"shadows", workload.scene == 'A'},
            {"multisampled", workload.samples > 1},
            {"toneMapped", workload.scene != 'B'},
            {"newQt", kNewQt},
            {"zNear", workload.z_near},
            {"zFar", workload.z_far},
            {"fieldOfView", kFieldOfViewDegrees},
            {"eye", to_vector(workload.eye(0))},
            {"cameraRotation", facing(to_vector(workload.target(0)) - to_vector(workload.eye(0)))},
            {"sunRotation", facing(to_vector(workload.light_direction))}};
}

bool Stage::populate() {
    if (workload_.scene == 'C') return add_file();
    add_objects();
    return workload_.variant != "bloom" || add_bloom();
}

void Stage::move(int frame) {
    const auto place = [&](int object) {
        position_.write(models_[object], to_vector(workload_.position(object, frame)));
    };
    if (workload_.motion == "camera") root_.setProperty("eye", to_vector(workload_.eye(frame)));
    if (workload_.motion == "one") place(kMovingObject);
    if (workload_.motion == "all") {
        for (int object = 0; object < int(models_.size()); ++object) place(object);
        for (InstanceTable* table : tables_) table->move(frame);
    }
}

QObject* Stage::call(const char* function, const QVariantList& arguments) {
    const auto at = [&](int i) {
        return i < arguments.size() ? QGenericArgument("QVariant", &arguments[i]) : QGenericArgument();
    };
    QVariant result;
    QMetaObject::invokeMethod(&root_, function, QGenericReturnArgument("QVariant", &result), at(0), at(1), at(2),
                              at(3));
    return result.value<QObject*>();
}

QObject* Stage::add_material(const Material& material) {
    return call("addMaterial", {to_color(material.color), material.roughness, material.metalness,
                                QVariant::fromValue(make_texels(material))});
}

QObject* Stage::add_model(QObject* geometry, QObject* material, Float3 position, bool casts_shadow) {
    return call("addModel",
                {QVariant::fromValue(geometry), QVariant::fromValue(material), to_vector(position), casts_shadow});
}

void Stage::add_objects() {
    std::vector<QObject*> geometries, materials;
    for (const Mesh& mesh : workload_.meshes) geometries.push_back(make_geometry(mesh));
    if (workload_.variant == "inst") {
        QObject* white = add_material({{1, 1, 1}, 0.5F, 0, {}});
        for (QObject* geometry : geometries) {
            tables_.push_back(new InstanceTable(workload_, int(tables_.size())));
            add_model(geometry, white, {}, false)->setProperty("instancing", QVariant::fromValue(tables_.back()));
        }
        return;
    }
    for (const Material& material : workload_.materials) materials.push_back(add_material(material));
    for (const Object& object : workload_.objects) {
        const Float3 position = workload_.position(int(models_.size()), 0);
        models_.push_back(
            add_model(geometries[object.mesh], materials[object.material], position, object.casts_shadow));
    }
    if (models_.empty()) return;
    const QMetaObject* type = models_[0]->metaObject();
    position_ = type->property(type->indexOfProperty("position"));
}

bool Stage::add_file() {
    const QFileInfo file(QString::fromStdString(workload_.variant));
    const QUrl url = QUrl::fromLocalFile(file.absoluteFilePath());
    if (file.suffix() == "qml") return call("create", {url, QVariantMap()}) != nullptr;
    const QObject* loader = call("create", {"Gltf.qml", QVariantMap{{"source", url}}});
    constexpr int kSuccess = 1;  // RuntimeLoader.Success
    return loader && loader->property("status").toInt() == kSuccess;
}

bool Stage::add_bloom() {
    QObject* environment = call("create", {kNewQt ? "Glow.qml" : "Bloom.qml", QVariantMap()});
    return environment && call("useEnvironment", {QVariant::fromValue(environment)});
}

}  // namespace peers
