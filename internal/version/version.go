// Package version names this release.
package version

// Number is what --version prints and what the release archives are named by.
const Number = "0.4.0"
