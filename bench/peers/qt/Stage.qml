import QtQuick
import QtQuick3D

// The camera and the sun of every workload, and the factories that main.cpp fills the scene through.
View3D {
    id: stage

    required property bool underlay
    required property bool shadows
    required property bool multisampled
    required property bool toneMapped
    required property bool newQt
    required property real zNear
    required property real zFar
    required property real fieldOfView
    required property quaternion cameraRotation
    required property quaternion sunRotation
    property alias eye: lens.position

    function addMaterial(color, roughness, metalness, texels) {
        const made = material.createObject(world, { baseColor: color, roughness: roughness, metalness: metalness })
        if (texels)
            made.baseColorMap = texture.createObject(world, { textureData: texels })
        return made
    }

    function addModel(geometry, material, position, castsShadows) {
        const made = model.createObject(world, { geometry: geometry, position: position, castsShadows: castsShadows })
        made.parent = world
        made.materials.push(material)
        return made
    }

    // Loads a QML file that holds a node or an environment.
    function create(file, properties) {
        const component = Qt.createComponent(file)
        if (component.status !== Component.Ready) {
            console.error(component.errorString())
            return null
        }
        return component.createObject(world, properties)
    }

    function useEnvironment(made) {
        made.backgroundMode = SceneEnvironment.Color
        made.clearColor = "#202830"
        // An underlay has the window's samples.
        if (multisampled && !underlay) {
            made.antialiasingMode = SceneEnvironment.MSAA
            made.antialiasingQuality = SceneEnvironment.High
        }
        environment = made
        return made
    }

    renderMode: underlay ? View3D.Underlay : View3D.Offscreen
    environment: SceneEnvironment {
        tonemapMode: stage.toneMapped ? SceneEnvironment.TonemapModeAces : SceneEnvironment.TonemapModeLinear
    }
    Component.onCompleted: useEnvironment(environment)

    PerspectiveCamera {
        id: lens
        rotation: stage.cameraRotation
        fieldOfView: stage.fieldOfView
        clipNear: stage.zNear
        clipFar: stage.zFar
    }
    DirectionalLight {
        rotation: stage.sunRotation
        brightness: stage.shadows ? 2 : 1
        castsShadow: stage.shadows
        shadowMapQuality: Light.ShadowMapQualityHigh // 1024
        shadowFactor: 90
        shadowMapFar: stage.zFar
        shadowBias: stage.newQt ? 0.05 : -0.005
        Component.onCompleted: if (stage.newQt) this.pcfFactor = 0.02
    }
    Node { id: world }

    Component { id: material; PrincipledMaterial {} }
    Component { id: texture; Texture { generateMipmaps: true; mipFilter: Texture.Linear } }
    Component { id: model; Model {} }
}
