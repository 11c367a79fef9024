package wasm

import (
	"bytes"
	"encoding/binary"
)

const (
	headerBytes      = 8
	customSection    = 0
	codeSection      = 10
	dataSection      = 11
	dataCountSection = 12
)

// skeleton returns a valid module without its function bodies.
//
// Even with machine code at hand, wazero decodes and validates every body on
// each start, which is most of a Go guest's time. Machine code refers to the
// other sections but not to the bodies, so it runs just as well with these.
func skeleton(module []byte) []byte {
	out := bytes.Clone(module[:headerBytes])
	segmentsAreNamed := false
	for rest := module[headerBytes:]; len(rest) > 0; {
		id := rest[0]
		var section []byte
		section, rest = cutSized(rest[1:])
		switch id {
		case customSection:
			continue
		case codeSection:
			const unreachableBody = "\x03\x00\x00\x0b"
			count, _ := binary.Uvarint(section)
			section = append(binary.AppendUvarint(nil, count), bytes.Repeat([]byte(unreachableBody), int(count))...)
		case dataCountSection: // without it, no instruction can refer to a segment
			segmentsAreNamed = true
		case dataSection:
			if !segmentsAreNamed {
				section = mergeSegments(section)
			}
		}
		out = appendSized(append(out, id), section)
	}
	return out
}

// mergeSegments makes one data segment of the tens of thousands that Go emits.
// It leaves a section alone unless they ascend closely from constant addresses.
func mergeSegments(section []byte) []byte {
	const activeAtConstant, end = "\x00\x41", 0x0b
	var head, image []byte
	var start uint64
	_, n := binary.Uvarint(section)
	for rest := section[n:]; len(rest) > 0; {
		if !bytes.HasPrefix(rest, []byte(activeAtConstant)) {
			return section
		}
		address, n := binary.Uvarint(rest[len(activeAtConstant):])
		n += len(activeAtConstant)
		if negative := rest[n-1]&0x40 != 0; negative || rest[n] != end {
			return section
		}
		if head == nil {
			head, start = rest[:n+1], address
		}
		if address < start+uint64(len(image)) || address-start > 2*uint64(len(section)) {
			return section
		}
		var data []byte
		data, rest = cutSized(rest[n+1:])
		image = append(append(image, make([]byte, int(address-start)-len(image))...), data...)
	}
	if head == nil {
		return section
	}
	return appendSized(append([]byte{1}, head...), image)
}

// cutSized splits off bytes that follow their LEB128 length.
func cutSized(b []byte) (sized, rest []byte) {
	size, n := binary.Uvarint(b)
	return b[n:][:size], b[n:][size:]
}

func appendSized(b, sized []byte) []byte {
	return append(binary.AppendUvarint(b, uint64(len(sized))), sized...)
}
