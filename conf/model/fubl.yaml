# Keys and defaults: semparse/ccg/settings.py
defaults: [fubl_schema]
