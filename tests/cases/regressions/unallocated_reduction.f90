program p
integer,allocatable::h(:)
integer a(900000)
logical l
l=command_argument_count()>3
if(l) allocate(h(3))
if(l) h=0
do i=1,900000
a(i)=i
if(l) h(mod(i,3)+1)=h(mod(i,3)+1)+1
end do
print *,a(77)
end
