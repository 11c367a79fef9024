//go:build unix

package e2e

import (
	"encoding/binary"
	"strings"
)

// A module is assembled by hand, so that the tests need no toolchain for it.
type module struct {
	// body is _start's instructions, and helper those of a function that takes an i32.
	body, helper string
	locals       uint64
	pages, table uint64
	// data lies at address 0.
	data string
	// runsOnLoad makes _start the module's start function too.
	runsOnLoad bool
}

const (
	wasmHeader = "\x00asm\x01\x00\x00\x00"

	fdWrite, pollOneoff, procExit, callStart, callHelper = "\x10\x00", "\x10\x01", "\x10\x02", "\x10\x03", "\x10\x04"

	trap, loop, ifThen, end, again, againIf, drop = "\x00", "\x03\x40", "\x04\x40", "\x0b", "\x0c\x00", "\x0d\x00", "\x1a"
	argument, subtract, notEqual, nullFunc        = "\x20\x00", "\x6b", "\x47", "\xd0\x70"
	memoryGrow, memoryFill, tableGrow, tableFill  = "\x40\x00", "\xfc\x0b\x00", "\xfc\x0f\x00", "\xfc\x11\x00"
)

func leb(n uint64) string              { return string(binary.AppendUvarint(nil, n)) }
func sized(s string) string            { return leb(uint64(len(s))) + s }
func vector(items ...string) string    { return leb(uint64(len(items))) + strings.Join(items, "") }
func section(id byte, s string) string { return string([]byte{id}) + sized(s) }
func iovec(at, length uint32) string {
	return string(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, at), length))
}

// i32 pushes constants, each in the five-byte form of signed LEB128.
func i32(values ...int32) string {
	var code []byte
	for _, n := range values {
		code = append(code, 0x41, byte(n)|0x80, byte(n>>7)|0x80, byte(n>>14)|0x80, byte(n>>21)|0x80, byte(n>>28)&0x7f)
	}
	return string(code)
}

func (m module) String() string {
	wasi := func(name, signature string) string {
		return sized("wasi_snapshot_preview1") + sized(name) + "\x00" + signature
	}
	start := ""
	if m.runsOnLoad {
		start = section(8, "\x03")
	}
	return wasmHeader +
		section(1, vector("\x60\x00\x00", "\x60\x01\x7f\x00", "\x60\x04\x7f\x7f\x7f\x7f\x01\x7f")) +
		section(2, vector(wasi("fd_write", "\x02"), wasi("poll_oneoff", "\x02"), wasi("proc_exit", "\x01"))) +
		section(3, vector("\x00", "\x01")) +
		section(4, vector("\x70\x00"+leb(m.table))) +
		section(5, vector("\x00"+leb(max(m.pages, uint64(len(m.data))>>16+1)))) +
		section(7, vector(sized("_start")+"\x00\x03", sized("memory")+"\x02\x00")) + start +
		section(10, vector(sized(vector(leb(m.locals)+"\x7e")+m.body+end), sized(vector()+m.helper+end))) +
		section(11, vector("\x00"+i32(0)+end+sized(m.data)))
}

// printer is a module that writes text to a file descriptor and then goes on with more.
func printer(fd int32, text, more string) module {
	return module{data: iovec(16, uint32(len(text))) + iovec(0, 0) + text, body: i32(fd, 0, 1, 8) + fdWrite + drop + more}
}

func answer(text string) string {
	return `{"rows":[{"segments":[{"spans":[{"text":"` + text + `"}]}]}]}`
}

func saying(text string) string { return printer(1, answer(text), "").String() }

// callTree makes 2^60 calls without a loop instruction.
var callTree = module{
	body:   i32(60) + callHelper,
	helper: argument + ifThen + strings.Repeat(argument+i32(1)+subtract+callHelper, 2) + end,
}
