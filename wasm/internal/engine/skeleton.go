package engine

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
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
// It leaves a section alone unless they lie close together at constant addresses.
func mergeSegments(section []byte) []byte {
	const activeAtConstant, endOpcode = "\x00\x41", 0x0b
	type segment struct {
		address    uint64
		head, data []byte
	}
	var segments []segment
	var end uint64
	_, n := binary.Uvarint(section)
	for rest := section[n:]; len(rest) > 0; {
		if !bytes.HasPrefix(rest, []byte(activeAtConstant)) {
			return section
		}
		address, n := binary.Uvarint(rest[len(activeAtConstant):])
		n += len(activeAtConstant)
		if negative := rest[n-1]&0x40 != 0; negative || rest[n] != endOpcode {
			return section
		}
		s := segment{address: address, head: rest[:n+1]}
		s.data, rest = cutSized(rest[n+1:])
		segments, end = append(segments, s), max(end, address+uint64(len(s.data)))
	}
	if len(segments) == 0 {
		return section
	}
	lowest := slices.MinFunc(segments, func(a, b segment) int { return cmp.Compare(a.address, b.address) })
	if end-lowest.address > 2*uint64(len(section)) {
		return section
	}
	image := make([]byte, end-lowest.address)
	for _, s := range segments {
		copy(image[s.address-lowest.address:], s.data)
	}
	return appendSized(append([]byte{1}, lowest.head...), image)
}

// cutSized splits off bytes that follow their LEB128 length.
func cutSized(b []byte) (sized, rest []byte) {
	size, n := binary.Uvarint(b)
	return b[n:][:size], b[n:][size:]
}

func appendSized(b, sized []byte) []byte {
	return append(binary.AppendUvarint(b, uint64(len(sized))), sized...)
}
