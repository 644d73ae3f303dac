import assert from "node:assert/strict";
import { cached } from "../../src/host/cached.ts";
import { commandOf } from "../../src/shell/conduct/command.ts";
import { obstacleTo } from "../../src/shell/targets.ts";
import { machine, REMOVED, STOP } from "../support/amplihack.ts";
import { systemError } from "../support/hosts.ts";
import { has, isRoot, on, posixTest, program, sandbox, SCRIPT, USER } from "../support/sandbox.ts";

const encode = (content) =>
  typeof content === "string" ? new TextEncoder().encode(content) : content;

/** `size` bytes, with a text or a 32-bit number at each offset given. */
function laidOut(size, fields, isLittle = true) {
  const bytes = new Uint8Array(size);
  for (const [at, value] of Object.entries(fields)) {
    if (typeof value === "number") new DataView(bytes.buffer).setUint32(+at, value, isLittle);
    else bytes.set(encode(value), +at);
  }
  return bytes;
}

function elf(arch, { loader, at = 200, entry = 1, abi = "\0", sections = 0 } = {}) {
  const size = at + 100;
  return laidOut(size, {
    0: `\x7fELF\x02\x01\x01${abi}`,
    16: { x86_64: 62, aarch64: 183, x86: 3 }[arch] << 16 | 3,
    24: entry,
    32: 64,
    40: sections,
    56: loader ? 2 : 1,
    64: 1,
    96: size,
    ...loader && { 120: 3, 128: at, 152: loader.length + 1, [at]: loader },
  });
}

function machO(arch, type = 2) {
  const processor = { x86_64: 0x1000007, aarch64: 0x100000c }[arch];
  return laidOut(200, { 0: 0xfeedfacf, 4: processor, 12: type, 20: 72, 32: 0x19, 36: 72, 80: 200 });
}

function universal(...parts) {
  const fields = parts.flatMap((part, index) => {
    const start = 20_000 * (index + 1);
    return [[16 + 20 * index, start], [20 + 20 * index, part.length], [start, part]];
  });
  const header = { 0: 0xcafebabe, 4: parts.length };
  return laidOut(20_000 * parts.length + 200, { ...header, ...Object.fromEntries(fields) }, false);
}

function pe(arch, flags = 2) {
  const processor = { x86_64: 0x8664, aarch64: 0xaa64, x86: 0x14c }[arch];
  const section = { 104: 100, 108: 200 };
  return laidOut(300, {
    0: "MZ",
    60: 64,
    64: "PE",
    68: 1 << 16 | processor,
    84: flags << 16,
    ...section,
  });
}

const POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
const NATIVE = elf("x86_64");

/** A machine with only these files, each its content or `{ content, ...details }`. */
function fakeHost(
  files,
  { platform = "linux", arch = "x86_64", env = {}, opened = [], ...more } = {},
) {
  const all = { "/bin/sh": platform === "darwin" ? machO(arch) : elf(arch), ...files };
  const find = (path) => {
    const file = all[path];
    if (file === undefined) throw systemError("ENOENT");
    return file.content ? { ...file, content: encode(file.content) } : { content: encode(file) };
  };
  const stat = (path) => {
    const { content, ...details } = find(path);
    return { isFile: true, size: content.length, mode: 0o755, uid: 0, gid: 0, dev: 1, ...details };
  };
  const open = (path) => {
    let { content, error } = find(path);
    opened.push(path);
    if (error) throw systemError(error);
    const read = (into) => {
      const part = content.subarray(0, Math.min(into.length, 5000));
      into.set(part);
      content = content.subarray(part.length);
      return part.length || null;
    };
    return { read, close() {} };
  };
  const list = (folder) =>
    Object.keys(all).filter((path) => path.startsWith(`${folder}/`))
      .map((path) => ({ name: path.slice(folder.length + 1) }));
  const realPath = (path) => find(path).real ?? path;
  return {
    platform,
    arch,
    env: (name) => env[name],
    uid: () => 1000,
    gid: () => 100,
    binary: () => undefined,
    files: { stat, open, list, realPath, read: (path) => find(path).content },
    ...more,
  };
}

function obstacleOn(host, command) {
  const context = {
    host,
    cwd: "/work",
    variables: new Map(),
    searchPath: "/opt/bin:/bin",
    gitBash: "C:/bash.exe",
  };
  const { targets } = commandOf({ command }, context).invocations[0];
  return targets.map(obstacleTo).find(Boolean) ?? "starts";
}

function judge(file, { files, ...options } = {}) {
  const path = options.platform === "windows" ? "C:/hook.exe" : "/hook";
  return obstacleOn(fakeHost({ [path]: file, ...files }, options), path);
}

const BUILDERS = { linux: elf, darwin: machO, windows: pe };

for (const [platform, build] of Object.entries(BUILDERS)) {
  Deno.test(`on ${platform} only a program for that system and processor starts`, () => {
    for (const arch of ["x86_64", "aarch64"]) {
      for (const [other, foreign] of Object.entries(BUILDERS)) {
        const expected = other === platform ? "starts" : "wrong-platform";
        assert.equal(judge(foreign(arch), { platform, arch }), expected, `${other} ${arch}`);
      }
    }
    assert.equal(judge(build("aarch64"), { platform }), "wrong-platform");
  });

  Deno.test(`on ${platform} a cut-off program, other data and a pointer do not start`, () => {
    const whole = build("x86_64");
    for (let size = 8; size < whole.length; size++) {
      assert.equal(judge(whole.subarray(0, size), { platform }), "not-a-program", `${size} bytes`);
    }
    const javaClass = laidOut(2000, { 0: 0xcafebabe, 4: 52 }, false);
    const libraries = [elf("x86_64", { entry: 0 }), machO("x86_64", 6), pe("x86_64", 0x2002)];
    for (const data of [new Uint8Array(500), "PK\x03\x04\0\0", javaClass, ...libraries]) {
      assert.equal(judge(data, { platform }), "not-a-program");
    }
    assert.equal(judge(POINTER, { platform }), "lfs-pointer");
    assert.equal(judge({ content: whole, error: "EIO" }, { platform }), "unknown");
  });
}

Deno.test("a universal binary needs a whole part for this processor", () => {
  const both = universal(machO("x86_64"), machO("aarch64"));
  const mac = { platform: "darwin", arch: "aarch64" };
  assert.equal(judge(both, mac), "starts");
  assert.equal(judge(both.subarray(0, -1), mac), "not-a-program");
  assert.equal(judge(universal(machO("x86_64")), mac), "wrong-platform");
  assert.equal(judge(both), "wrong-platform");
});

Deno.test("what an emulator might run, or an odd header might stop, is unknown", () => {
  const rosetta = { "/Library/Apple/usr/libexec/oah/libRosettaRuntime": "x" };
  for (
    const [file, options] of [
      [machO("x86_64"), { platform: "darwin", arch: "aarch64", files: rosetta }],
      [pe("x86_64"), { platform: "windows", arch: "aarch64" }],
      [pe("x86_64"), { env: { WSL_DISTRO_NAME: "Debian" } }],
      [elf("aarch64"), { files: { "/proc/sys/fs/binfmt_misc/qemu-aarch64": "x" } }],
      [elf("x86")],
      [elf("x86_64", { abi: "\x09" })],
      [elf("x86_64", { sections: 9000 })],
    ]
  ) assert.equal(judge(file, options), "unknown");
  assert.equal(judge(pe("x86"), { platform: "windows" }), "starts");
});

Deno.test("an ELF program needs its loader, wherever in the file that is named", () => {
  for (const at of [200, 3_000_000]) {
    const file = elf("x86_64", { loader: "/lib/ld.so", at });
    assert.equal(judge(file, { files: { "/lib/ld.so": NATIVE } }), "starts");
    assert.equal(judge(file, { files: { "/lib/ld.so": elf("aarch64") } }), "missing-loader");
    assert.equal(judge(file), "missing-loader");
  }
});

Deno.test("an interpreter is judged as a program: after #!, behind env, or before a script", () => {
  for (
    const [python, own] of [
      [NATIVE, "starts"],
      [SCRIPT, "starts"],
      [machO("x86_64"), "wrong-platform"],
      [NATIVE.subarray(0, 250), "not-a-program"],
      [elf("x86_64", { loader: "/gone" }), "missing-loader"],
      [{ content: NATIVE, dev: 2 }, "unknown"],
    ]
  ) {
    const files = { "/bin/env": NATIVE, "/bin/python3": python, "/a.py": "pass" };
    assert.equal(obstacleOn(fakeHost(files), "python3 /a.py"), own);
    const expected = ["starts", "unknown"].includes(own) ? own : "broken-interpreter";
    for (const line of ["/bin/python3", "/bin/env python3", "/bin/env -S A=1 /bin/python3 -u"]) {
      assert.equal(judge(`#!${line}\n`, { files }), expected, `${line}: ${own}`);
    }
  }
});

Deno.test("a #! line that loops, or that env may read otherwise, is unknown", () => {
  const files = { "/bin/env": NATIVE };
  for (const line of ["/hook", "/bin/env sh -e", "/bin/env -S PATH=/x sh", "/bin/env -S -i sh"]) {
    assert.equal(judge(`#!${line}\n`, { files }), "unknown", line);
  }
  assert.equal(judge("#!/shim\n", { platform: "darwin", files: { "/shim": SCRIPT } }), "unknown");
});

Deno.test("the execute bit that counts is the owner's, else the group's, else the others'", () => {
  const files = { "/proc/self/status": "Name:\tx\nGroups:\t20 300 \n" };
  for (
    const [mode, uid, gid, withGroups, without = withGroups] of [
      [0o700, 1000, 0, "starts"],
      [0o677, 1000, 100, "not-executable"],
      [0o744, 0, 0, "not-executable"],
      [0o750, 0, 100, "starts"],
      [0o745, 0, 100, "not-executable"],
      [0o750, 0, 300, "starts", "unknown"],
      [0o750, 0, 30, "not-executable", "unknown"],
      [0o745, 0, 300, "not-executable", "unknown"],
      [0o745, 0, 30, "starts", "unknown"],
    ]
  ) {
    const file = { content: NATIVE, mode, uid, gid };
    assert.deepEqual([judge(file, { files }), judge(file)], [withGroups, without]);
  }
  assert.equal(judge({ content: NATIVE, mode: 0o001, uid: 5 }, { uid: () => 0 }), "starts");
  assert.equal(judge({ content: NATIVE, mode: 0o644 }, { uid: () => 0 }), "not-executable");
  assert.equal(judge({ content: NATIVE, mode: 0o700 }, { uid: () => null }), "unknown");
});

Deno.test("a script must be readable and be text", () => {
  const denied = { content: SCRIPT, error: "EACCES" };
  const host = fakeHost({ "/a.sh": denied, "/a": denied, "/pointer": POINTER, "/data": NATIVE });
  assert.deepEqual(
    ["/a.sh", "sh /a", "/a", "sh /pointer", "sh /data"].map((one) => obstacleOn(host, one)),
    ["unreadable", "unreadable", "unknown", "lfs-pointer", "unknown"],
  );
});

const MOUNTS = `2 1 0:2 / /my\\040disk rw,noexec - tmpfs t rw
1 0 8:1 / / rw - ext4 d rw
3 2 0:3 / /my\\040disk/open rw - tmpfs t rw
4 1 0:4 / /opt/hidden rw - tmpfs t rw
5 1 0:5 / /opt rw - tmpfs t rw
6 5 0:6 / /opt ro,noexec,relatime - tmpfs t rw
`;

Deno.test("noexec is that of the mount which holds the real file, and stops only execution", () => {
  for (
    const [real, expected] of [
      ["/my disk/a", "noexec"],
      ["/my disk/open/a", "starts"],
      ["/my disk2/a", "starts"],
      ["/opt/hidden/a", "noexec"],
    ]
  ) {
    const host = fakeHost({
      "/proc/self/mountinfo": MOUNTS,
      "/a": { content: SCRIPT, real, dev: 9 },
    });
    assert.deepEqual([obstacleOn(host, "/a"), obstacleOn(host, "sh /a")], [expected, "starts"]);
  }
  const files = { "/proc/self/mountinfo": MOUNTS, "/opt/bin/sh": SCRIPT, "/opt/bin/a": SCRIPT };
  assert.deepEqual(["sh", "a"].map((one) => obstacleOn(fakeHost(files), one)), [
    "starts",
    "noexec",
  ]);
});

Deno.test("with no mount table only a proven device counts, and doubt hides nothing certain", () => {
  for (const platform of ["linux", "darwin"]) {
    const elsewhere = (content, more) => judge({ content, dev: 2 }, { platform, ...more });
    const files = { "/own": { content: "x", dev: 2 } };
    assert.equal(elsewhere(SCRIPT, { files, binary: () => "/own" }), "starts");
    assert.deepEqual(
      [SCRIPT, "#!/bin/sh\r\n", "#!/gone\n", "true\n", pe("x86_64")].map((one) => elsewhere(one)),
      ["unknown", "crlf-shebang", "missing-interpreter", "no-shebang", "wrong-platform"],
    );
  }
});

Deno.test("each file is opened once, however many folders name it", () => {
  const opened = [];
  const host = cached(fakeHost({ "/a": SCRIPT, "/b": SCRIPT }, { opened }));
  for (let folder = 0; folder < 50; folder++) {
    for (const command of ["/a", "/b", "sh /a"]) assert.equal(obstacleOn(host, command), "starts");
  }
  assert.deepEqual(opened.sort(), ["/a", "/b", "/bin/sh"]);
});

const COPY = "project/bin/amplihack-hooks";
const PYTHON_COPY = "project/tools/amplihack/hooks/stop.py";
const isLinux = Deno.build.os === "linux";

/** A machine whose project starts the global Stop hook by another file. */
function withCopy(content) {
  const box = sandbox(machine(on("Stop", STOP), on("Stop", `"@ROOT@/${COPY}" stop`), {
    files: { [COPY]: SCRIPT },
    executable: [COPY],
  }));
  Deno.writeFileSync(`${box.root}/${COPY}`, encode(content));
  return box;
}

function assertKept(box, reason, options) {
  const before = box.text(USER);
  assert.notEqual(box.start(options), REMOVED);
  assert.equal(box.text(USER), before);
  assert.match(box.run(["cleanup", "--dry-run", "--json"], options).stdout, reason);
}

const doctorSays = (box, options) => box.run(["doctor", "--json"], options).stdout;

for (
  const [what, content, reason, canRun] of [
    ["a Windows program", pe("x86_64"), /another system/, !Deno.env.get("WSL_DISTRO_NAME")],
    ["cut off", NATIVE.subarray(0, 250), /cut off/],
    ["a pointer", POINTER, /Git LFS pointer/],
    ["without its loader", elf(Deno.build.arch, { loader: "/gone/ld.so" }), /loader/, isLinux],
  ]
) {
  posixTest(`the global hook stays, and doctor says why, when the copy is ${what}`, () => {
    using box = withCopy(content);
    assertKept(box, reason);
    assert.match(doctorSays(box), reason);
  }, canRun);
}

posixTest("the global hook goes when the copy is a real program of this machine", () => {
  using box = withCopy(Deno.readFileSync("/bin/sh"));
  assert.equal(box.start(), REMOVED);
});

// Another user may not reach Deno's cache, so this takes the binary.
posixTest("the global hook stays when this user may not execute or read the copy", () => {
  const options = { through: ["setpriv", "--reuid=4321", "--regid=4321", "--clear-groups"] };
  for (const [mode, reason] of [[0o744, /no execute bit/], [0o711, /cannot be shown/], [0o755]]) {
    using box = withCopy(SCRIPT);
    new Deno.Command("chown", { args: ["-R", "4321:4321", box.root] }).outputSync();
    Deno.chownSync(`${box.root}/${COPY}`, 0, 0);
    box.chmod(COPY, mode);
    if (reason) assertKept(box, reason, options);
    else assert.equal(box.start(options), REMOVED);
  }
}, isRoot && program.isCompiled && has("setpriv"));

const canMount = isLinux && has("unshare") &&
  new Deno.Command("unshare", { args: ["-rm", "mount", "-t", "tmpfs", "none", "/tmp"] })
    .outputSync().success;

/** Runs the program with `file` alone on a noexec tmpfs, which nothing else sees. */
function onNoexec(box, file) {
  const steps = 'cp -p "$0" "$HOME/kept" && mount -t tmpfs -o noexec none "${0%/*}" && ' +
    'cp -p "$HOME/kept" "$0" && exec "$@"';
  return { through: ["unshare", "-rm", "/bin/sh", "-c", steps, `${box.root}/${file}`] };
}

posixTest("the global hook stays when the copy is on a noexec mount", () => {
  using box = withCopy(SCRIPT);
  // Deno 2 refuses the mount table, and then the device decides.
  assertKept(box, /noexec mount|cannot be shown to start/, onNoexec(box, COPY));
}, canMount);

posixTest("the global hook goes when Python is given a copy on a noexec mount", () => {
  using box = sandbox(machine(on("Stop", STOP), on("Stop", `python3 "@ROOT@/${PYTHON_COPY}"`), {
    files: { [PYTHON_COPY]: "pass\n", "bin/python3": SCRIPT },
    executable: ["bin/python3"],
  }));
  assert.equal(box.start(onNoexec(box, PYTHON_COPY)), REMOVED);
}, canMount);
