map: Practice
minutes: 1
interval: 200
