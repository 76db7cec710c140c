import QtQuick3D
import QtQuick3D.Helpers

// Bloom from Qt 6.5 on.
ExtendedSceneEnvironment {
    tonemapMode: SceneEnvironment.TonemapModeAces
    glowEnabled: true
    glowBloom: 0.2
    glowLevel: ExtendedSceneEnvironment.GlowLevel.One | ExtendedSceneEnvironment.GlowLevel.Three
               | ExtendedSceneEnvironment.GlowLevel.Five
}
