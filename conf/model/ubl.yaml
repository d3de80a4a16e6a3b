# Keys and defaults: semparse/ccg/settings.py
defaults: [ubl_schema]
