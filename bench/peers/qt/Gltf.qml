import QtQuick3D.AssetUtils

RuntimeLoader {}
