package jump

import (
	"context"
	"errors"
	"strings"
)

func focusKitty(ctx context.Context, where map[string]string) (string, error) {
	if !isNumber(where["KITTY_WINDOW_ID"]) {
		return "", errOddPlace
	}
	// Without its socket, the request would go to whichever kitty this process is in.
	if !strings.HasPrefix(where["KITTY_LISTEN_ON"], "unix:") {
		return "", errors.New("set allow_remote_control, and listen_on with a unix: address, in kitty.conf")
	}
	_, err := run(ctx, "kitty", "@", "--to="+where["KITTY_LISTEN_ON"], "focus-window", "--match=id:"+where["KITTY_WINDOW_ID"])
	return "", err
}
