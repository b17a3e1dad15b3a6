# The program in the build tree finds the copies. .dev/add-reference.py keeps this list.
references = [
  'amd-epyc-intel-opencl-1.json',
  'amd-epyc-intel-opencl-2.json',
  'amd-epyc-portable-computing-language-1.json',
  'amd-epyc-portable-computing-language-2.json',
  'nvidia-h100-80gb-hbm3-1.json',
  'nvidia-h200-1.json',
  'nvidia-h200-2.json',
  'nvidia-h200-3.json',
]

install_data(references, install_dir: references_folder)
foreach name : references
  configure_file(input: name, output: name, copy: true)
endforeach
