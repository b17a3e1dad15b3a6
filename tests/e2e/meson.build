python = find_program('/usr/bin/python3', 'python3')
e2e_files = run_command(
  python,
  '-c', 'import glob; print("\\n".join(sorted(glob.glob("test_*.py", root_dir=r"@0@"))))'.format(meson.current_source_dir()),
  check: true,
).stdout().split()

foreach file : e2e_files
  test(
    file.replace('test_', '').replace('.py', ''),
    python,
    args: ['-B', '-m', 'unittest', file],
    workdir: meson.current_source_dir(),
    env: {'CLLATENCY_BUILD': meson.project_build_root()},
    suite: 'e2e',
    timeout: 600,
  )
endforeach
