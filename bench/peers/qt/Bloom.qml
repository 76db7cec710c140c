import QtQuick3D
import QtQuick3D.Effects

// Bloom before Qt 6.5. The effect does the tone mapping.
SceneEnvironment {
    tonemapMode: SceneEnvironment.TonemapModeNone
    effects: HDRBloomTonemap {}
}
