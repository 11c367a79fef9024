package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const scriptName = "install.sh"

// writeScript writes the install script. A release's address, if given, is used where the variable is not set.
func writeScript(out, address string) error {
	const variable = "${TOPICLINE_RELEASE_URL:-"
	if strings.ContainsAny(address, "'\"\\$`{} \n") {
		return fmt.Errorf("the address %q has characters that a shell would change; write them with %%", address)
	}
	script, err := os.ReadFile("packaging/" + scriptName)
	if err != nil {
		return err
	}
	path := filepath.Join(out, scriptName)
	return errors.Join(writeFile(path, bytes.Replace(script, []byte(variable), []byte(variable+address), 1)), os.Chmod(path, 0o755))
}
