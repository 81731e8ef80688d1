program p
integer a(200)
integer,allocatable::c(:)
a=[(i,i=1,200)]
k=command_argument_count()
allocate(c(50:k+40))
do i=1,100
a(i+ubound(c,1))=a(i+k+40)+1
end do
print *,sum(a)
end
