.devices[] | .name as $device
| .results[] | select(.role == "primary")
| [$device, .id, .median, .clock] | @tsv
